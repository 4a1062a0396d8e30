/* One window of TAPS^3 lattice nodes serves a whole link. A link keeps one coordinate, so the window is
 * smoothed along that axis once, and each point of the link then takes only TAPS^2 products. */
#include "geometry/generate/noise_shape.h"

#include <stdlib.h>

#include "geometry/generate/noise_lattice.h"

/* An axis is cut into cells, each with its window. Lengths are in voxels. */
typedef struct {
  int64_t nodes, cells, behind; /* a cell's window starts so many nodes behind it */
  double cells_per_voxel, entries_per_cell, margin;
  float (*weights)[TAPS]; /* a table over one cell, and `margin` entries beyond both its ends */
} Axis;

typedef struct {
  uint64_t seed;
  double level;
  Axis axes[3];
  float *lattice; /* the windows of all cells, overlapping; NULL if that would be too large */
} Noise;

typedef struct {
  const float *values;
  int64_t row, slice; /* strides */
} Window;

/* Its points are counted in entries of the tables. */
typedef struct {
  const Noise *noise;
  Window window;
  int kept;                /* the axis along which it does not move */
  float plane[TAPS][TAPS]; /* the window, smoothed along that axis */
} Link;

static inline void weights_at(const Axis *axis, double position, float *restrict weights) {
  const int64_t entry = (int64_t)position;
  const float share = (float)(position - (double)entry), *low = axis->weights[entry],
              *high = axis->weights[entry + 1];
#pragma omp simd
  for (int tap = 0; tap < TAPS; tap++) weights[tap] = low[tap] + share * (high[tap] - low[tap]);
}

/* The weighted sum of TAPS rows that lie `stride` apart. */
static inline void blend_rows(const float *rows, int64_t stride, const float *weights, float *restrict sum) {
#pragma omp simd
  for (int x = 0; x < TAPS; x++) {
    const float *r = rows + x, *w = weights;
    sum[x] = ((w[0] * r[0] + w[1] * r[stride]) + (w[2] * r[2 * stride] + w[3] * r[3 * stride])) +
             ((w[4] * r[4 * stride] + w[5] * r[5 * stride]) + (w[6] * r[6 * stride] + w[7] * r[7 * stride]));
  }
}

static inline float dot_rows(const float *a, const float *b) {
  float halves[TAPS / 2];
#pragma omp simd
  for (int x = 0; x < TAPS / 2; x++) halves[x] = a[x] * b[x] + a[x + TAPS / 2] * b[x + TAPS / 2];
  return (halves[0] + halves[2]) + (halves[1] + halves[3]);
}

static void flatten(Link *link, Vector point) {
  const Window window = link->window;
  float weights[TAPS];
  weights_at(&link->noise->axes[link->kept], point.at[link->kept], weights);
  for (int i = 0; i < TAPS; i++) {
    if (link->kept == 2) blend_rows(window.values + i * window.row, window.slice, weights, link->plane[i]);
    else if (link->kept == 1)
      blend_rows(window.values + i * window.slice, window.row, weights, link->plane[i]);
    else
      for (int y = 0; y < TAPS; y++)
        link->plane[i][y] = dot_rows(window.values + i * window.slice + y * window.row, weights);
  }
}

static double above_level(const void *context, Vector point) {
  const Link *link = context;
  const int fast = link->kept == 0 ? 1 : 0, slow = link->kept == 2 ? 1 : 2;
  float along_fast[TAPS], along_slow[TAPS], row[TAPS];
  weights_at(&link->noise->axes[fast], point.at[fast], along_fast);
  weights_at(&link->noise->axes[slow], point.at[slow], along_slow);
  blend_rows((const float *)link->plane, TAPS, along_slow, row);
  return dot_rows(row, along_fast) - link->noise->level;
}

/* For a way that keeps no coordinate. */
static double above_level_anywhere(const void *context, Vector point) {
  Link link = *(const Link *)context;
  flatten(&link, point);
  return above_level(&link, point);
}

static int64_t node_of(const Axis *axis, int64_t place) {
  return (place - axis->behind + axis->nodes) % axis->nodes;
}

/* The white noise along x, from a place in the overlapping windows on. */
static void draw_row(const Noise *noise, int64_t x, int64_t y, int64_t z, int64_t count, float *values) {
  const Axis *axes = noise->axes;
  const int64_t start = (node_of(&axes[2], z) * axes[1].nodes + node_of(&axes[1], y)) * axes[0].nodes;
  for (int64_t i = 0, node = node_of(&axes[0], x); i < count; i++) {
    values[i] = white_noise(noise->seed, start + node);
    if (++node == axes[0].nodes) node = 0;
  }
}

static int64_t places(const Noise *noise, int axis) {
  return noise->axes[axis].cells + TAPS - 1;
}

static Window window_of(const Noise *noise, const int64_t cell[3], float room[TAPS * TAPS * TAPS]) {
  const int64_t row = places(noise, 0), slice = row * places(noise, 1);
  if (noise->lattice) return (Window){noise->lattice + cell[2] * slice + cell[1] * row + cell[0], row, slice};
  for (int64_t i = 0; i < (int64_t)TAPS * TAPS; i++)
    draw_row(noise, cell[0], cell[1] + i % TAPS, cell[2] + i / TAPS, TAPS, room + i * TAPS);
  return (Window){room, TAPS, (int64_t)TAPS * TAPS};
}

static double meet_noise(const void *context, Vector from, Vector to) {
  Link link;
  link.noise = context;
  link.kept = 0;
  int64_t cell[3];
  for (int a = 0; a < 3; a++) {
    const Axis *axis = &link.noise->axes[a];
    const double middle = (from.at[a] + to.at[a]) / 2 * axis->cells_per_voxel;
    cell[a] = (int64_t)middle - (middle < 0);
    if (from.at[a] == to.at[a]) link.kept = a;
    from.at[a] =
        (from.at[a] * axis->cells_per_voxel - (double)cell[a]) * axis->entries_per_cell + axis->margin;
    to.at[a] = (to.at[a] * axis->cells_per_voxel - (double)cell[a]) * axis->entries_per_cell + axis->margin;
    if (cell[a] < 0 || cell[a] >= axis->cells) cell[a] = (cell[a] % axis->cells + axis->cells) % axis->cells;
  }
  float room[TAPS * TAPS * TAPS];
  link.window = window_of(link.noise, cell, room);
  flatten(&link, from);
  return shape_meet_level(from.at[link.kept] == to.at[link.kept] ? above_level : above_level_anywhere, &link,
                          from, to);
}

static void release_noise(void *context) {
  Noise *noise = context;
  for (int a = 0; a < 3; a++) free(noise->axes[a].weights);
  free(noise->lattice);
  free(noise);
}

/* `voxel` is in the field's unit. False if memory runs out. */
static bool tabulate(const LevelField *field, int a, double voxel, Axis *axis) {
  axis->nodes = lattice_nodes(field, a);
  axis->cells = axis->nodes > TAPS ? axis->nodes : 1;
  axis->behind = axis->nodes > TAPS ? TAPS_BEHIND : 0;
  /* Interpolation errs by step^2 / 8, and the field changes by about `voxel` along a link. */
  const double cell = field->period.at[a] / (double)axis->cells, step = sqrt(voxel) / 100;
  axis->cells_per_voxel = voxel / cell;
  axis->entries_per_cell = cell / step;
  axis->margin = voxel / 2 / step + 2;
  const int64_t entries = (int64_t)(axis->entries_per_cell + 2 * axis->margin) + 1;
  axis->weights = malloc((size_t)entries * sizeof *axis->weights);
  for (int64_t entry = 0; axis->weights && entry < entries; entry++)
    lattice_weights(field, a, -axis->behind, ((double)entry - axis->margin) * step, axis->weights[entry]);
  return axis->weights;
}

Status noise_shape_build(const LevelField *field, const Sampling *voxels, Shape *shape, Error *err) {
  Noise *noise = malloc(sizeof *noise);
  if (!noise) return error_memory(err, "the sample's walls");
  *noise = (Noise){field->seed, .level = field->level};
  *shape = (Shape){meet_noise, noise, .release = release_noise};
  for (int a = 0; a < 3; a++)
    if (!tabulate(field, a, voxels->step.at[a], &noise->axes[a]))
      return error_memory(err, "the sample's walls");
  const int64_t row = places(noise, 0), slice = places(noise, 1), rows = slice * places(noise, 2);
  const int64_t bytes = rows * row * (int64_t)sizeof(float);
  if (bytes > voxels->count[0] * voxels->count[1] * voxels->count[2] / comm_size(field->comm))
    return STATUS_OK;
  noise->lattice = malloc((size_t)bytes);
  if (!noise->lattice) return error_memory(err, "the sample's walls");
#pragma omp parallel for schedule(static)
  for (int64_t i = 0; i < rows; i++) draw_row(noise, 0, i % slice, i / slice, row, noise->lattice + i * row);
  return STATUS_OK;
}
