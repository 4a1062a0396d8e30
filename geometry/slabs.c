#include "geometry/slabs.h"

#include <stdlib.h>

#include "base/order.h"
#include "kernels/pieces.h"

static void copy_slices(const Mask *mask, Range wanted, Mask *out) {
  comm_fetch(mask->slab.comm, mask_slices(mask), mask->words, wanted, out->words,
             (size_t)(mask->row_words * mask->size[1]) * sizeof *mask->words);
}

Status slabs_fetch(const Mask *mask, Range wanted, Mask **out, Error *err) {
  TRY(mask_create((int64_t[3]){mask->size[0], mask->size[1], range_length(wanted)}, out, err));
  copy_slices(mask, wanted, *out);
  return STATUS_OK;
}

Status slabs_view(const Mask *mask, Range wanted, Slices *out, Error *err) {
  *out = (Slices){mask, 0, NULL};
  if (comm_size(mask->slab.comm) == 1) return STATUS_OK;
  TRY(slabs_fetch(mask, wanted, &out->copy, err));
  out->mask = out->copy;
  out->first = wanted.begin;
  return STATUS_OK;
}

Status slabs_widen(const Mask *mask, int64_t margin, bool wraps, Slices *out, Error *err) {
  const int64_t slices = mask->slab.slices;
  Range wide = {mask->slab.first - margin, mask_slices(mask).end + margin};
  if (!wraps) wide = (Range){clamp_whole(wide.begin, 0, slices), clamp_whole(wide.end, 0, slices)};
  return slabs_view(mask, range_length(wide) < slices ? wide : (Range){0, slices}, out, err);
}

/* A new mask of which this rank holds the slices `wanted`. */
static Status recut(const Mask *mask, Comm *comm, Range wanted, Mask **out, Error *err) {
  TRY(slabs_fetch(mask, wanted, out, err));
  (*out)->slab = (Slab){comm, wanted.begin, mask->slab.slices};
  return STATUS_OK;
}

Status slabs_align(const Mask *mask, const Mask *like, Mask **out, Error *err) {
  return recut(mask, like->slab.comm, mask_slices(like), out, err);
}

static int64_t count_slices(const int64_t *counts, int64_t begin, int64_t end) {
  int64_t sum = 0;
  for (int64_t z = begin; z < end; z++) sum += counts[z];
  return sum;
}

/* Cuts at multiples of `step` slices. Returns the largest share. */
static int64_t cut_at(const int64_t *counts, int64_t slices, int64_t step, int ranks, int64_t *cuts) {
  const int64_t layers = (slices + step - 1) / step;
  int64_t left = count_slices(counts, 0, slices), largest = 0;
  cuts[0] = 0;
  for (int rank = 0; rank + 1 < ranks; rank++) {
    const int64_t share = left / (ranks - rank), last = (layers - (ranks - rank)) * step;
    int64_t end = cuts[rank], taken = 0;
    do taken += count_slices(counts, end, end + step), end += step;
    while (end <= last && 2 * taken + count_slices(counts, end, end + step) <= 2 * share);
    cuts[rank + 1] = end;
    left -= taken;
    if (taken > largest) largest = taken;
  }
  cuts[ranks] = slices;
  return left > largest ? left : largest;
}

static bool has_blocks_for(int64_t slices, int ranks) {
  return (slices + BLOCK_SIDE - 1) / BLOCK_SIDE >= ranks;
}

static void cut_between_blocks(const int64_t *counts, int64_t slices, int ranks, int64_t *cuts) {
  cut_at(counts, slices, has_blocks_for(slices, ranks) ? BLOCK_SIDE : 1, ranks, cuts);
}

void slabs_choose_cuts(const int64_t *counts, int64_t slices, int ranks, int64_t *cuts) {
  const int64_t best = cut_at(counts, slices, 1, ranks, cuts);
  if (!has_blocks_for(slices, ranks)) return;
  if (cut_at(counts, slices, BLOCK_SIDE, ranks, cuts) > best + best / 50 + SLAB_SLACK)
    cut_at(counts, slices, 1, ranks, cuts);
}

void slabs_count_slices(const Mask *mask, int64_t *counts) {
  for (int64_t z = 0; z < mask->size[2]; z++) counts[mask->slab.first + z] = mask_count_slice(mask, z);
  comm_totals(mask->slab.comm, counts, mask->slab.slices);
}

static Status replace(Mask **mask, Comm *comm, Range wanted, Error *err) {
  Mask *moved = NULL;
  TRY(recut(*mask, comm, wanted, &moved, err));
  mask_destroy(*mask);
  *mask = moved;
  return STATUS_OK;
}

static Status balance(Mask **mask, void (*choose_cuts)(const int64_t *, int64_t, int, int64_t *),
                      Error *err) {
  const Slab slab = (*mask)->slab;
  if (comm_size(slab.comm) == 1) return STATUS_OK;
  int64_t *counts = calloc((size_t)(slab.slices + slab.comm->size + 1), sizeof *counts);
  if (!counts) return error_memory(err, "sharing out the sample");
  slabs_count_slices(*mask, counts);
  int64_t *cuts = counts + slab.slices;
  choose_cuts(counts, slab.slices, slab.comm->size, cuts);
  const Range wanted = {cuts[slab.comm->rank], cuts[slab.comm->rank + 1]};
  free(counts);
  return replace(mask, slab.comm, wanted, err);
}

Status slabs_balance(Mask **mask, Error *err) {
  return balance(mask, slabs_choose_cuts, err);
}

Status slabs_balance_blocks(Mask **mask, Error *err) {
  return balance(mask, cut_between_blocks, err);
}

Status slabs_spread(Mask **mask, Comm *comm, int64_t most_ranks, Error *err) {
  if (comm_size(comm) == 1 || ((*mask)->slab.comm && comm->size <= most_ranks)) return STATUS_OK;
  if ((*mask)->slab.comm) TRY(replace(mask, NULL, (Range){0, (*mask)->slab.slices}, err));
  comm_shrink(comm, (int)most_ranks);
  return replace(mask, comm, comm_share(comm, (*mask)->size[2]), err);
}

Status slabs_crop(const Mask *mask, Box box, Mask **out, Error *err) {
  if (comm_size(mask->slab.comm) == 1) return mask_crop(mask, box, out, err);
  Range own;
  const Slab slab = slab_plan(mask->slab.comm, box.end[2] - box.begin[2], &own);
  Mask *slices = NULL;
  TRY(slabs_fetch(mask, (Range){box.begin[2] + own.begin, box.begin[2] + own.end}, &slices, err));
  box.begin[2] = 0, box.end[2] = range_length(own);
  const Status status = mask_crop(slices, box, out, err);
  if (status == STATUS_OK) (*out)->slab = slab;
  mask_destroy(slices);
  return status;
}

Status slabs_plane(const Mask *mask, int axis, int64_t position, Mask **out, Error *err) {
  if (axis == 2) return slabs_fetch(mask, (Range){position, position + 1}, out, err);
  Box box = {{0, 0, 0}, {mask->size[0], mask->size[1], mask->size[2]}};
  box.begin[axis] = position, box.end[axis] = position + 1;
  Mask *strip = NULL;
  TRY(mask_crop(mask, box, &strip, err));
  strip->slab = mask->slab;
  const Status status = slabs_fetch(strip, (Range){0, mask->slab.slices}, out, err);
  mask_destroy(strip);
  return status;
}
