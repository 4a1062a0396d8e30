#include "geometry/generate/level_field.h"

#include <stdlib.h>

#include "base/random.h"

enum { STRIP_POINTS = 1 << 18, LEVEL_BINS = 1 << 16 };

/* The grid's planes, cut into strips of rows, so that a thread holds few values at once. */
typedef struct {
  int64_t rows, per_plane, count;
} Strips;

static Strips strips_of(const Sampling *grid) {
  const int64_t fitting = STRIP_POINTS / grid->count[0] + 1;
  const int64_t rows = fitting < grid->count[1] ? fitting : grid->count[1];
  const int64_t per_plane = (grid->count[1] + rows - 1) / rows;
  return (Strips){rows, per_plane, per_plane * grid->count[2]};
}

Patch sampling_patch(const Sampling *grid, int64_t y, int64_t rows, int64_t z) {
  const double *step = grid->step.at;
  return (Patch){{grid->count[0], rows < grid->count[1] - y ? rows : grid->count[1] - y},
                 {{0.5 * step[0], ((double)y + 0.5) * step[1], ((double)z + 0.5) * step[2]}},
                 grid->step};
}

static void count_values(const LevelField *field, const float *values, int64_t count, int64_t *histogram) {
  const float low = (float)field->low, scale = (float)(LEVEL_BINS / (field->high - field->low));
  for (int64_t i = 0; i < count; i++) {
    const int bin = (int)((values[i] - low) * scale);
    histogram[bin < 0 ? 0 : bin < LEVEL_BINS ? bin : LEVEL_BINS - 1]++;
  }
}

static bool fill_histogram(const LevelField *field, const Sampling *grid, bool jitter, int64_t *histogram) {
  const Strips strips = strips_of(grid);
  const Range share = comm_share(field->comm, strips.count);
  bool ok = true;
#pragma omp parallel reduction(&& : ok)
  {
    float *values = malloc((size_t)(strips.rows * grid->count[0]) * sizeof *values);
    int64_t *own = calloc(LEVEL_BINS, sizeof *own);
    ok = values && own;
#pragma omp for schedule(dynamic)
    for (int64_t strip = share.begin; strip < share.end; strip++) {
      Patch patch =
          sampling_patch(grid, strip % strips.per_plane * strips.rows, strips.rows, strip / strips.per_plane);
      Random random = random_skip((Random){0}, 2 * (uint64_t)strip);
      for (int axis = 0; axis < 2 && jitter; axis++)
        patch.first.at[axis] += (random_uniform(&random) - 0.5) * patch.step.at[axis];
      ok = ok && field->sample(field, &patch, values);
      if (ok) count_values(field, values, patch.count[0] * patch.count[1], own);
    }
#pragma omp critical
    for (int bin = 0; bin < LEVEL_BINS && ok; bin++) histogram[bin] += own[bin];
    free(values);
    free(own);
  }
  return ok;
}

Status level_field_fit(LevelField *field, const Sampling *grid, bool jitter, double porosity, Error *err) {
  int64_t *histogram = calloc(LEVEL_BINS, sizeof *histogram);
  const bool ok = histogram && fill_histogram(field, grid, jitter, histogram);
  if (ok) {
    comm_totals(field->comm, histogram, LEVEL_BINS);
    double wanted = (1 - porosity) * (double)(grid->count[0] * grid->count[1] * grid->count[2]);
    int bin = 0;
    while (bin < LEVEL_BINS - 1 && wanted > (double)histogram[bin]) wanted -= (double)histogram[bin++];
    const double share = (bin + wanted / fmax((double)histogram[bin], 1)) / LEVEL_BINS;
    field->level = bin == LEVEL_BINS - 1 ? field->high : field->low + share * (field->high - field->low);
  }
  free(histogram);
  return ok ? STATUS_OK : error_memory(err, "fitting the porosity");
}

static void threshold_row(const float *values, int64_t count, float level, uint64_t *row) {
  for (int64_t begin = 0; begin < count; begin += 64) {
    uint64_t word = 0;
    for (int64_t x = count < begin + 64 ? count : begin + 64; x-- > begin;)
      word = 2 * word + (values[x] >= level);
    row[begin / 64] = word;
  }
}

Status level_field_threshold(const LevelField *field, const Sampling *grid, Mask *pore, Error *err) {
  const Strips strips = strips_of(grid);
  const int64_t width = grid->count[0];
  bool ok = true;
#pragma omp parallel reduction(&& : ok)
  {
    float *values = malloc((size_t)(strips.rows * width) * sizeof *values);
    ok = values != NULL;
#pragma omp for schedule(dynamic)
    for (int64_t strip = 0; strip < strips.per_plane * pore->size[2]; strip++) {
      const int64_t y = strip % strips.per_plane * strips.rows, z = strip / strips.per_plane;
      const Patch patch = sampling_patch(grid, y, strips.rows, pore->slab.first + z);
      ok = ok && field->sample(field, &patch, values);
      for (int64_t row = 0; row < patch.count[1] && ok; row++)
        threshold_row(values + row * width, width, (float)field->level, mask_row(pore, y + row, z));
    }
    free(values);
  }
  return ok ? STATUS_OK : error_memory(err, "a slice of the sample");
}
