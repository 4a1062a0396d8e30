/* One step of Osborne's iteration (J. ACM 7, 1960): it scales what leaves a voxel, and inversely what enters,
 * so that the two agree. Each face changes in proportion to its own flux, so none reverses, and still water
 * stays still.
 *
 * Alternate nodes of a row share no face. So a row is done in two passes, and these vectorise. */
#include "src/lattice/balance.h"

#include <string.h>

#include "base/clones.h"

enum { SPAN_WORDS = 16, SPAN_LIMIT = 64 * SPAN_WORDS };

/* Below this product of what enters and what leaves, the water is still. */
#define STILL 1e-36F

/* Open faces that follow each other, both in their place and in a span's copy. */
typedef struct {
  float *place, *copy;
  size_t bytes;
} Run;

/* Nodes that follow each other in a row, with a copy of their high faces. That is 0 where a face is closed.
 */
typedef struct {
  int64_t first;
  int count, run_count;
  float high[3][SPAN_LIMIT];
  Run runs[2 * SPAN_LIMIT];
} Span;

static void copy_run(Span *span, float *place, float *copy, int count) {
  const Run run = span->runs[span->run_count++] = (Run){place, copy, (size_t)count * sizeof *copy};
  memcpy(copy, place, run.bytes);
}

/* Copies the faces along y or z of the nodes in the word that begins at `v`. */
static void copy_faces(const Fluxes *fluxes, Voxel v, int axis, Span *span) {
  const Grid *grid = &fluxes->grid;
  const uint64_t own = grid->bits[grid_word(grid, v)];
  float *copy = span->high[axis] + span->count;
  if (v.x[axis] + 1 == grid->size[axis]) {
    for (uint64_t bits = own; bits; bits &= bits - 1, copy++) {
      float *high = fluxes_high(fluxes, (Voxel){{v.x[0] + lowest_bit(bits), v.x[1], v.x[2]}}, axis);
      if (high) copy_run(span, high, copy, 1);
    }
    return;
  }
  v.x[axis]++;
  const uint64_t beside = grid->bits[grid_word(grid, v)];
  float *faces = fluxes->low[axis] + grid->before[grid_word(grid, v)];
  for (uint64_t open = own & beside; open;) {
    const uint64_t first = open & -open, later = open & (open + first);
    copy_run(span, faces + count_bits(beside & (first - 1)), copy + count_bits(own & (first - 1)),
             count_bits(open ^ later));
    open = later;
  }
}

/* Every second node from `begin` on. */
static void balance_alternate(const Fluxes *fluxes, Span *span, int begin, int end) {
  float *const low[3] = {fluxes->low[0] + span->first, fluxes->low[1] + span->first,
                         fluxes->low[2] + span->first};
#pragma omp simd
  for (int i = begin; i < end; i++) {
    float total = 0, net = 0;
#pragma GCC unroll 3
    for (int d = 0; d < 3; d++) {
      total += fabsf(span->high[d][i]) + fabsf(low[d][i]);
      net += span->high[d][i] - low[d][i];
    }
    const float in = total - net, out = total + net, inverse = in * out > STILL ? 1 / sqrtf(in * out) : 0;
    const bool rests = (i - begin) & 1;
    const float leaving = rests ? 1 : in * inverse, entering = rests ? 1 : out * inverse;
#pragma GCC unroll 3
    for (int d = 0; d < 3; d++) {
      low[d][i] *= low[d][i] > 0 ? entering : leaving;
      span->high[d][i] *= span->high[d][i] < 0 ? entering : leaving;
    }
  }
}

/* Along x, a node's high face is the low face of the next one, which is 0 if they are apart. `end` is that of
 * the last node, or NULL. That node goes alone, since round a periodic box it meets the first. */
static void balance_span(const Fluxes *fluxes, Span *span, float *end) {
  float *const low = fluxes->low[0] + span->first, *const high = span->high[0];
  const int last = span->count - 1;
  for (int first = 0; first < 2; first++) {
    for (int i = first; i < last; i++) high[i] = low[i + 1];
    balance_alternate(fluxes, span, first, last);
    for (int i = first; i < last; i++) low[i + 1] = (i - first) & 1 ? low[i + 1] : high[i];
  }
  high[last] = end ? *end : 0;
  balance_alternate(fluxes, span, last, last + 1);
  if (end) *end = high[last];
}

/* Puts the copies back, and empties the span. */
static void store_span(Span *span) {
  for (const Run *run = span->runs; run < span->runs + span->run_count; run++)
    memcpy(run->place, run->copy, run->bytes);
  for (int d = 1; d < 3; d++) memset(span->high[d], 0, (size_t)span->count * sizeof(float));
  span->count = span->run_count = 0;
}

CLONED void balance_slice(const Fluxes *fluxes, int z) {
  const Grid *grid = &fluxes->grid;
  Span span = {.count = 0};
  for (int y = 0; y < grid->size[1]; y++)
    for (Voxel v = {{0, y, z}}, last = v; v.x[0] < grid->size[0];) {
      span.first = grid_rank(grid, v);
      for (int i = 0; i < SPAN_WORDS && v.x[0] < grid->size[0]; i++, v.x[0] += 64) {
        const uint64_t bits = grid->bits[grid_word(grid, v)];
        if (!bits) continue;
        copy_faces(fluxes, v, 1, &span);
        copy_faces(fluxes, v, 2, &span);
        span.count += count_bits(bits);
        last.x[0] = v.x[0] + 63 - __builtin_clzll(bits);
      }
      if (span.count == 0) continue;
      balance_span(fluxes, &span, fluxes_high(fluxes, last, 0));
      store_span(&span);
    }
}
