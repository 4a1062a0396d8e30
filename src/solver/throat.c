/* The nodes are laid end to end, each as long as its weight, and the pores are measured at even steps. */
#include "src/solver/throat.h"

#include <stdlib.h>

#include "base/order.h"
#include "geometry/throats.h"

enum { POINTS = 101, CHUNK = 1 << 12, BATCH_CHUNKS = 1 << 10 };

typedef struct {
  Layout layout;
  const void *weights;
  int64_t chunks;
  double *sums; /* of each chunk */
  void *copy;   /* of a batch of them */
} Weights;

static int64_t copy_nodes(const Weights *w, int64_t first, int64_t most) {
  const int64_t count = clamp_whole(w->layout.lattice->nodes - first, 0, most);
  const size_t bytes = precision_bytes(w->layout.precision);
  backend_copy(layout_backend(w->layout), w->copy, (const char *)w->weights + (size_t)first * bytes,
               (size_t)count * bytes);
  return count;
}

static double copied(const Weights *w, int64_t i) {
  return w->layout.precision == PRECISION_SINGLE ? ((const float *)w->copy)[i] : ((const double *)w->copy)[i];
}

static double sum_chunks(const Weights *w) {
  for (int64_t first = 0; first < w->chunks; first += BATCH_CHUNKS) {
    const int64_t count = copy_nodes(w, first * CHUNK, (int64_t)BATCH_CHUNKS * CHUNK);
#pragma omp parallel for
    for (int64_t begin = 0; begin < count; begin += CHUNK) {
      double sum = 0;
      for (int64_t i = begin; i < begin + CHUNK && i < count; i++) sum += copied(w, i);
      w->sums[first + begin / CHUNK] = sum;
    }
  }
  double total = 0;
  for (int64_t chunk = 0; chunk < w->chunks; chunk++) total += w->sums[chunk];
  return total;
}

static Vector centre_of(const Lattice *lattice, int64_t node) {
  const Grid *grid = &lattice->host;
  int64_t word = 0;
  for (int64_t end = grid_words(grid); end - word > 1;)
    if (grid->before[(word + end) / 2] <= node) word = (word + end) / 2;
    else end = (word + end) / 2;
  uint64_t bits = grid->bits[word];
  for (int64_t skipped = grid->before[word]; skipped < node; skipped++) bits &= bits - 1;
  const Voxel v = grid_word_start(grid, word);
  return (Vector){{v.x[0] + lowest_bit(bits) + 0.5, v.x[1] + 0.5, (double)(lattice->slab.first + v.x[2]) + 0.5}};
}

/* `next` is the first step that falls within this rank's nodes, from their start. Returns how many do. */
static int pick_points(const Weights *w, double next, double step, Vector points[POINTS]) {
  int count = 0;
  for (int64_t chunk = 0; chunk < w->chunks; next -= w->sums[chunk++]) {
    const int64_t nodes = next < w->sums[chunk] ? copy_nodes(w, chunk * CHUNK, CHUNK) : 0;
    double sum = 0;
    for (int64_t i = 0; i < nodes; i++)
      for (sum += copied(w, i); next < sum && count < POINTS; next += step)
        points[count++] = centre_of(w->layout.lattice, chunk * CHUNK + i);
  }
  return count;
}

static Status measure(const Weights *w, int reach, double *width, Error *err) {
  const Lattice *lattice = w->layout.lattice;
  Comm *comm = lattice->slab.comm;
  const double own = sum_chunks(w), step = comm_sum(comm, own) / POINTS, unit = 1e-9 * step;
  TRY(backend_status(lattice->pool.backend, err));
  if (!(step > 0 && isfinite(step))) return STATUS_OK;
  const double before = (double)comm_exscan(comm, llround(own / unit)) * unit;
  Vector points[POINTS];
  const int count = pick_points(w, (ceil(before / step - 0.5) + 0.5) * step - before, step, points);
  const Grid *grid = &lattice->host;
  const Mask fluid = {
      {grid->size[0], grid->size[1], grid->size[2]}, grid->row_words, (uint64_t *)grid->bits, lattice->slab};
  double widths[POINTS], *all = NULL;
  int64_t total = 0;
  TRY(throats_measure(&fluid, lattice->faces, points, count, reach, widths, err));
  TRY(comm_gather(comm, widths, count, sizeof *widths, (void **)&all, &total, err));
  qsort(all, (size_t)total, sizeof *all, order_doubles);
  if (total > 0) *width = fmax(all[total / 2], 1);
  free(all);
  return STATUS_OK;
}

Status throat_measure(Layout layout, const void *weights, int reach, double *width, Error *err) {
  Weights w = {layout, weights, .chunks = layout.lattice->nodes / CHUNK + 1};
  w.sums = calloc((size_t)w.chunks, sizeof *w.sums);
  w.copy = calloc((size_t)clamp_whole(w.chunks, 1, BATCH_CHUNKS) * CHUNK, precision_bytes(layout.precision));
  *width = NAN;
  const Status status = w.sums && w.copy ? measure(&w, reach, width, err) : error_memory(err, "the throats");
  free(w.sums);
  free(w.copy);
  return status;
}
