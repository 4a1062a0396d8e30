#include "geometry/slabs.h"

#include <stdlib.h>

#include "kernels/pieces.h"
#include "src/base/order.h"

static void copy_pages(const Mask *mask, Range wanted, Mask *out) {
  team_fetch(mask->slab.team, mask_pages(mask), mask->words, wanted, out->words,
             (size_t)(mask->row_words * mask->size[1]) * sizeof *mask->words);
}

Status slabs_fetch(const Mask *mask, Range wanted, Mask **out, Error *err) {
  TRY(mask_create((int64_t[3]){mask->size[0], mask->size[1], range_length(wanted)}, out, err));
  copy_pages(mask, wanted, *out);
  return STATUS_OK;
}

Status slabs_view(const Mask *mask, Range wanted, Pages *out, Error *err) {
  *out = (Pages){mask, 0, NULL};
  if (team_size(mask->slab.team) == 1) return STATUS_OK;
  TRY(slabs_fetch(mask, wanted, &out->copy, err));
  out->mask = out->copy;
  out->first = wanted.begin;
  return STATUS_OK;
}

Status slabs_widen(const Mask *mask, int64_t margin, bool wraps, Pages *out, Error *err) {
  const int64_t pages = mask->slab.pages;
  Range wide = {mask->slab.first - margin, mask_pages(mask).end + margin};
  if (!wraps) wide = (Range){clamp_whole(wide.begin, 0, pages), clamp_whole(wide.end, 0, pages)};
  return slabs_view(mask, range_length(wide) < pages ? wide : (Range){0, pages}, out, err);
}

/* A new mask of which this rank holds the pages `wanted`. */
static Status recut(const Mask *mask, Team *team, Range wanted, Mask **out, Error *err) {
  TRY(slabs_fetch(mask, wanted, out, err));
  (*out)->slab = (Slab){team, wanted.begin, mask->slab.pages};
  return STATUS_OK;
}

Status slabs_align(const Mask *mask, const Mask *like, Mask **out, Error *err) {
  return recut(mask, like->slab.team, mask_pages(like), out, err);
}

static int64_t count_pages(const int64_t *counts, int64_t begin, int64_t end) {
  int64_t sum = 0;
  for (int64_t z = begin; z < end; z++) sum += counts[z];
  return sum;
}

/* Cuts at multiples of `step` pages. Returns the largest share. */
static int64_t cut_at(const int64_t *counts, int64_t pages, int64_t step, int ranks, int64_t *cuts) {
  const int64_t layers = (pages + step - 1) / step;
  int64_t left = count_pages(counts, 0, pages), largest = 0;
  cuts[0] = 0;
  for (int rank = 0; rank + 1 < ranks; rank++) {
    const int64_t share = left / (ranks - rank), last = (layers - (ranks - rank)) * step;
    int64_t end = cuts[rank], taken = 0;
    do taken += count_pages(counts, end, end + step), end += step;
    while (end <= last && 2 * taken + count_pages(counts, end, end + step) <= 2 * share);
    cuts[rank + 1] = end;
    left -= taken;
    if (taken > largest) largest = taken;
  }
  cuts[ranks] = pages;
  return left > largest ? left : largest;
}

static bool has_blocks_for(int64_t pages, int ranks) {
  return (pages + BLOCK_SIDE - 1) / BLOCK_SIDE >= ranks;
}

static void cut_between_blocks(const int64_t *counts, int64_t pages, int ranks, int64_t *cuts) {
  cut_at(counts, pages, has_blocks_for(pages, ranks) ? BLOCK_SIDE : 1, ranks, cuts);
}

void slabs_choose_cuts(const int64_t *counts, int64_t pages, int ranks, int64_t *cuts) {
  const int64_t best = cut_at(counts, pages, 1, ranks, cuts);
  if (!has_blocks_for(pages, ranks)) return;
  if (cut_at(counts, pages, BLOCK_SIDE, ranks, cuts) > best + best / 50 + SLAB_SLACK)
    cut_at(counts, pages, 1, ranks, cuts);
}

void slabs_count_pages(const Mask *mask, int64_t *counts) {
  for (int64_t z = 0; z < mask->size[2]; z++) counts[mask->slab.first + z] = mask_count_page(mask, z);
  team_totals(mask->slab.team, counts, mask->slab.pages);
}

static Status replace(Mask **mask, Team *team, Range wanted, Error *err) {
  Mask *moved = NULL;
  TRY(recut(*mask, team, wanted, &moved, err));
  mask_destroy(*mask);
  *mask = moved;
  return STATUS_OK;
}

static Status balance(Mask **mask, void (*choose_cuts)(const int64_t *, int64_t, int, int64_t *),
                      Error *err) {
  const Slab slab = (*mask)->slab;
  if (team_size(slab.team) == 1) return STATUS_OK;
  int64_t *counts = calloc((size_t)(slab.pages + slab.team->size + 1), sizeof *counts);
  if (!counts) return error_memory(err, "sharing out the sample");
  slabs_count_pages(*mask, counts);
  int64_t *cuts = counts + slab.pages;
  choose_cuts(counts, slab.pages, slab.team->size, cuts);
  const Range wanted = {cuts[slab.team->rank], cuts[slab.team->rank + 1]};
  free(counts);
  return replace(mask, slab.team, wanted, err);
}

Status slabs_balance(Mask **mask, Error *err) {
  return balance(mask, slabs_choose_cuts, err);
}

Status slabs_balance_blocks(Mask **mask, Error *err) {
  return balance(mask, cut_between_blocks, err);
}

Status slabs_spread(Mask **mask, Team *team, int64_t most_ranks, Error *err) {
  if (team_size(team) == 1 || ((*mask)->slab.team && team->size <= most_ranks)) return STATUS_OK;
  if ((*mask)->slab.team) TRY(replace(mask, NULL, (Range){0, (*mask)->slab.pages}, err));
  team_shrink(team, (int)most_ranks);
  return replace(mask, team, team_share(team, (*mask)->size[2]), err);
}

Status slabs_crop(const Mask *mask, Box box, Mask **out, Error *err) {
  if (team_size(mask->slab.team) == 1) return mask_crop(mask, box, out, err);
  Range own;
  const Slab slab = slab_plan(mask->slab.team, box.end[2] - box.begin[2], &own);
  Mask *pages = NULL;
  TRY(slabs_fetch(mask, (Range){box.begin[2] + own.begin, box.begin[2] + own.end}, &pages, err));
  box.begin[2] = 0, box.end[2] = range_length(own);
  const Status status = mask_crop(pages, box, out, err);
  if (status == STATUS_OK) (*out)->slab = slab;
  mask_destroy(pages);
  return status;
}

Status slabs_plane(const Mask *mask, int axis, int64_t position, Mask **out, Error *err) {
  if (axis == 2) return slabs_fetch(mask, (Range){position, position + 1}, out, err);
  Box box = {{0, 0, 0}, {mask->size[0], mask->size[1], mask->size[2]}};
  box.begin[axis] = position, box.end[axis] = position + 1;
  Mask *strip = NULL;
  TRY(mask_crop(mask, box, &strip, err));
  strip->slab = mask->slab;
  const Status status = slabs_fetch(strip, (Range){0, mask->slab.pages}, out, err);
  mask_destroy(strip);
  return status;
}
