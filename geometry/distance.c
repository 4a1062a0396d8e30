/* The squared distance separates by axis. Along z it is read off the bits; along x and y it is the lower
 * envelope of parabolas (Maurer, Qi & Raghavan 2003), in whole numbers. */
#include "geometry/distance.h"

#include <omp.h>
#include <stdlib.h>

#include "base/machine.h"
#include "base/order.h"
#include "geometry/slabs.h"

typedef struct {
  int64_t at, height;
} Parabola;

static uint64_t targets_in(const DistanceQuery *query, int64_t word, int64_t y, int64_t z) {
  const int64_t slices = query->mask->size[2];
  if (query->periodic[2]) z += z < 0 ? slices : z >= slices ? -slices : 0;
  if (z < 0 || z >= slices) return 0;
  const uint64_t bits = mask_row(query->mask, y, z)[word];
  return query->phase ? bits : ~bits;
}

/* Searches 64 columns at once, outwards from slice z. */
static void search_slices(const DistanceQuery *query, int64_t y, int64_t z, int32_t *row) {
  const int64_t *size = query->mask->size, steps = query->reach < size[2] ? query->reach : size[2];
  for (int64_t x = 0; x < size[0]; x++) row[x] = query->reach * query->reach;
  for (int64_t word = 0; word < query->mask->row_words; word++) {
    uint64_t open = size[0] - 64 * word < 64 ? (1ULL << (size[0] & 63)) - 1 : ~0ULL;
    for (int32_t step = 0; step < steps && open; step++) {
      uint64_t hits = open & (targets_in(query, word, y, z - step) | targets_in(query, word, y, z + step));
      for (open &= ~hits; hits; hits &= hits - 1) row[64 * word + __builtin_ctzll(hits)] = step * step;
    }
  }
}

/* Whether `b` is nowhere below both its neighbours. The products stay under 2^63, since a line and its
 * margins span under 2^21 voxels. */
static bool is_hidden(Parabola a, Parabola b, Parabola c) {
  const int64_t left = b.at - a.at, right = c.at - b.at;
  return (left + right) * b.height - right * a.height - left * c.height >= left * right * (left + right);
}

static int64_t height_at(Parabola parabola, int64_t at) {
  return parabola.height + (at - parabola.at) * (at - parabola.at);
}

/* Spreads the squares along a line of the slice. */
static void sweep(const DistanceQuery *query, int axis, int32_t *line, Parabola *envelope) {
  const int64_t *size = query->mask->size, length = size[axis], stride = axis == 0 ? 1 : size[0];
  const int64_t margin = !query->periodic[axis] ? 0 : query->reach < length / 2 ? query->reach : length / 2;
  const int32_t far = query->reach * query->reach;
  int64_t count = 0;
  for (int64_t at = -margin; at < length + margin; at++) {
    const Parabola next = {at, line[(at < 0 ? at + length : at < length ? at : at - length) * stride]};
    if (next.height >= far) continue;
    while (count > 1 && is_hidden(envelope[count - 2], envelope[count - 1], next)) count--;
    envelope[count++] = next;
  }
  for (int64_t at = 0, k = 0; count > 0 && at < length; at++) {
    while (k + 1 < count && height_at(envelope[k + 1], at) <= height_at(envelope[k], at)) k++;
    const int64_t square = height_at(envelope[k], at);
    line[at * stride] = square < far ? (int32_t)square : far;
  }
}

static void transform_slice(const DistanceQuery *query, int64_t z, int32_t *slice, Parabola *envelope) {
  const int64_t *size = query->mask->size;
  for (int64_t y = 0; y < size[1]; y++) {
    search_slices(query, y, z, slice + y * size[0]);
    sweep(query, 0, slice + y * size[0], envelope);
  }
  for (int64_t x = 0; x < size[0]; x++) sweep(query, 1, slice + x, envelope);
}

/* Visits the slices `own` of the query's mask, and numbers them from 0. */
static Status transform_slices(const DistanceQuery *query, Range own, DistanceVisitor *visit, void *context,
                               Error *err) {
  const int64_t *size = query->mask->size;
  const int threads = (int)clamp_whole(range_length(own), 1, omp_get_max_threads());
  const size_t area = (size_t)(size[0] * size[1]), line = 2 * (size_t)(size[0] > size[1] ? size[0] : size[1]);
  TRY(machine_require((double)(area * sizeof(int32_t)) * threads, "a page of distances on each thread",
                      "use --crop or fewer --threads", err));
  int32_t *slices = calloc((size_t)threads * area, sizeof *slices);
  Parabola *envelopes = calloc((size_t)threads * line, sizeof *envelopes);
  const Status status = slices && envelopes ? STATUS_OK : error_memory(err, "the distance transform");
  if (status == STATUS_OK) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t z = own.begin; z < own.end; z++) {
      const size_t thread = (size_t)omp_get_thread_num();
      transform_slice(query, z, slices + thread * area, envelopes + thread * line);
      visit(context, z - own.begin, slices + thread * area);
    }
  }
  free(slices);
  free(envelopes);
  return status;
}

Status distance_transform(const DistanceQuery *query, DistanceVisitor *visit, void *context, Error *err) {
  const Mask *mask = query->mask;
  Slices wide;
  TRY(slabs_widen(mask, query->reach - 1, query->periodic[2], &wide, err));
  DistanceQuery widened = *query;
  widened.mask = wide.mask;
  const int64_t first = mask->slab.first - wide.first;
  const Status status =
      transform_slices(&widened, (Range){first, first + mask->size[2]}, visit, context, err);
  mask_destroy(wide.copy);
  return status;
}
