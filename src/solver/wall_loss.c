#include "src/solver/wall_loss.h"

#include <stdlib.h>

#include "base/huge_pages.h"
#include "base/order.h"
#include "base/random.h"
#include "geometry/levels.h"
#include "geometry/throats.h"

enum { POINTS = 101, CHUNK = 1 << 14 };

/* Past so many walls, their shape is taken from some rows only. */
#define SURVEYED_WALLS 1e5
#define BLUNT_OPENNESS 0.12

typedef struct {
  const Lattice *lattice;
  Precision precision;
  const void *values; /* on the host */
  int64_t chunks;
  double *sums; /* of each chunk */
} Weights;

static double weight_of(const Weights *w, int64_t node) {
  return w->precision == PRECISION_SINGLE ? ((const float *)w->values)[node]
                                          : ((const double *)w->values)[node];
}

static int64_t chunk_end(const Weights *w, int64_t chunk) {
  return clamp_whole((chunk + 1) * CHUNK, 0, w->lattice->nodes);
}

static double sum_chunks(const Weights *w) {
#pragma omp parallel for
  for (int64_t chunk = 0; chunk < w->chunks; chunk++) {
    double sum = 0;
    for (int64_t node = chunk * CHUNK, end = chunk_end(w, chunk); node < end; node++)
      sum += weight_of(w, node);
    w->sums[chunk] = sum;
  }
  double total = 0;
  for (int64_t chunk = 0; chunk < w->chunks; chunk++) total += w->sums[chunk];
  return total;
}

static Vector centre_of(const Lattice *lattice, int64_t word, uint64_t bits) {
  const Voxel v = grid_word_start(&lattice->host, word);
  return (Vector){
      {v.x[0] + lowest_bit(bits) + 0.5, v.x[1] + 0.5, (double)(lattice->slab.first + v.x[2]) + 0.5}};
}

static Vector locate(const Lattice *lattice, int64_t node) {
  const Grid *grid = &lattice->host;
  int64_t word = 0;
  for (int64_t end = grid_words(grid); end - word > 1;)
    if (grid->before[(word + end) / 2] <= node) word = (word + end) / 2;
    else end = (word + end) / 2;
  uint64_t bits = grid->bits[word];
  for (int64_t skipped = grid->before[word]; skipped < node; skipped++) bits &= bits - 1;
  return centre_of(lattice, word, bits);
}

/* `next` is the first step that falls within this rank's nodes, from their start. Returns how many do. */
static int pick_points(const Weights *w, double next, double step, Vector points[POINTS]) {
  int count = 0;
  for (int64_t chunk = 0; chunk < w->chunks; next -= w->sums[chunk++]) {
    double sum = 0;
    for (int64_t node = chunk * CHUNK; node < chunk_end(w, chunk) && next < w->sums[chunk]; node++)
      for (sum += weight_of(w, node); next < sum && count < POINTS; next += step)
        points[count++] = locate(w->lattice, node);
  }
  return count;
}

/* The median of sorted widths. A hole in a thin plate also drags on the wide pores before and behind it, so
 * far narrower ones count alone if there are enough of them. */
static double typical_width(const double *widths, int64_t count) {
  int64_t narrow = 0;
  while (widths[narrow] < widths[count / 2] / 3) narrow++;
  return widths[(8 * narrow > count ? narrow : count) / 2];
}

/* The nodes are laid end to end, each as long as its weight, and the pores are measured at even steps. */
static Status measure_throat(const Weights *w, int reach, double *width, Error *err) {
  const Lattice *lattice = w->lattice;
  Comm *comm = lattice->slab.comm;
  const double own = sum_chunks(w), step = comm_sum(comm, own) / POINTS, unit = 1e-9 * step;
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
  if (total > 0) *width = fmax(typical_width(all, total), 1);
  free(all);
  return STATUS_OK;
}

enum { SUM_WEIGHT, SUM_OPENNESS, SUM_SHARPNESS, SUM_THIN, SUM_STRESS, SUM_SLIP, SUM_COUNT };

/* A wall at d gives a slit H wide an error of (4 d - 6 d^2 - 1/4) / H^2, and its odd share is 1 / (2 H^2). */
static double slip_at(double distance) {
  return 4 * (4 * distance - 6 * distance * distance - 0.5);
}

/* The wall meets the link from `centre` along `way`. */
static void add_wall(const Shape *shape, Vector centre, Vector way, double weight, double sums[SUM_COUNT]) {
  const double met = shape_meet(shape, centre, vector_add(centre, way)), distance = isnan(met) ? 0.5 : met;
  /* The node's loss is the square of the stress, over the length from the wall to half-way to the next node.
   */
  const double stress = weight / (distance + 0.5);
  sums[SUM_WEIGHT] += weight;
  sums[SUM_STRESS] += stress;
  sums[SUM_SLIP] += stress * slip_at(distance);
  if (isnan(met) || !shape->levels) return;
  const Vector point = vector_step(centre, met, way);
  const double openness = levels_openness(shape, point);
  sums[SUM_OPENNESS] += weight * openness;
  sums[SUM_SHARPNESS] += weight * fmax(openness - BLUNT_OPENNESS, 0);
  sums[SUM_THIN] += weight * levels_are_thin(shape, point);
}

static void add_word(const Weights *w, int64_t word, double sums[SUM_COUNT]) {
  const Lattice *lattice = w->lattice;
  const Grid *grid = &lattice->host;
  uint64_t open[Q];
  links_of_word(grid, word, open);
  int64_t node = grid->before[word];
  for (uint64_t bits = grid->bits[word]; bits; bits &= bits - 1, node++) {
    int cut[AXIAL_DIRECTIONS], count = 0;
    for (int i = 1; i <= AXIAL_DIRECTIONS; i++)
      if (!(open[i] & bits & -bits) && lattice_carries(lattice, i)) cut[count++] = i;
    for (int k = 0; k < count; k++) {
      const Vector way = {{-lattice_c(cut[k], 0), -lattice_c(cut[k], 1), -lattice_c(cut[k], 2)}};
      add_wall(&lattice->shape, centre_of(lattice, word, bits), way, weight_of(w, node) / count, sums);
    }
  }
}

/* The rows are the same however the ranks share them, and each is taken once in every `step` slices. */
static Status survey_walls(const Weights *w, WallShape *shape, Error *err) {
  const Lattice *lattice = w->lattice;
  const Grid *grid = &lattice->host;
  const Slab slab = lattice->slab;
  const int64_t step = (int64_t)ceil(lattice->walls / SURVEYED_WALLS);
  TRY(levels_fetch(&lattice->shape, (Range){slab.first, slab.first + grid->size[2]}, slab.slices, err));
  double(*slices)[SUM_COUNT] = calloc((size_t)grid->size[2], sizeof *slices), sums[SUM_COUNT] = {0};
  if (!slices) return error_memory(err, "the throats");
#pragma omp parallel for schedule(dynamic)
  for (int z = 0; z < grid->size[2]; z++) {
    const int64_t slice = slab.first + z,
                  offset = random_between(&(Random){(uint64_t)(slice / step)}, 0, step);
    for (int64_t y = (slice + offset) % step; y < grid->size[1]; y += step)
      for (int word = 0; word < grid->row_words; word++)
        add_word(w, grid_word(grid, (Voxel){{64 * word, (int)y, z}}), slices[z]);
  }
  for (int z = 0; z < grid->size[2]; z++)
    for (int k = 0; k < SUM_COUNT; k++) sums[k] += slices[z][k];
  free(slices);
  comm_reduce(slab.comm, REDUCE_SUM, sums, SUM_COUNT);
  if (sums[SUM_WEIGHT] > 0) {
    shape->openness = sums[SUM_OPENNESS] / sums[SUM_WEIGHT];
    shape->sharpness = sums[SUM_SHARPNESS] / sums[SUM_WEIGHT];
    shape->thin_share = sums[SUM_THIN] / sums[SUM_WEIGHT];
    shape->slip = sums[SUM_SLIP] / sums[SUM_STRESS];
  }
  return STATUS_OK;
}

Status wall_loss_measure(Layout layout, const void *weights, int reach, WallShape *shape, Error *err) {
  const Lattice *lattice = layout.lattice;
  Backend *backend = layout_backend(layout);
  const size_t bytes = (size_t)lattice->nodes * precision_bytes(layout.precision);
  void *copy = backend->kind == BACKEND_CPU ? NULL : huge_calloc(bytes + 1, 1);
  Weights w = {lattice, layout.precision, backend->kind == BACKEND_CPU ? weights : copy,
               .chunks = lattice->nodes / CHUNK + 1};
  w.sums = calloc((size_t)w.chunks, sizeof *w.sums);
  if (copy) huge_touch(copy, bytes), backend_copy(backend, copy, weights, bytes);
  *shape = (WallShape){.throat = NAN};
  Status status = w.sums && w.values ? backend_status(backend, err) : error_memory(err, "the throats");
  if (status == STATUS_OK) status = measure_throat(&w, reach, &shape->throat, err);
  if (status == STATUS_OK && shape_exists(&lattice->shape)) status = survey_walls(&w, shape, err);
  free(w.sums);
  free(copy);
  return status;
}
