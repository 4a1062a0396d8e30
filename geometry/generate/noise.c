/* The noise is drawn afresh wherever it is needed, so no volume is stored. The kernel is separable: it is
 * applied along z, then x, then y. */
#include "geometry/generate/noise.h"

#include <stdlib.h>

#include "geometry/generate/noise_lattice.h"

/* The weights of lattice nodes first ... first + TAPS - 1, which wrap round, for one coordinate. */
typedef struct {
  int64_t first;
  float weight[TAPS];
} Taps;

static Taps taps_at(const LevelField *field, int axis, double position) {
  const int64_t nodes = lattice_nodes(field, axis);
  const double spacing = field->period.at[axis] / (double)nodes;
  const int64_t first = nodes <= TAPS ? 0 : (int64_t)floor(position / spacing) - TAPS_BEHIND;
  Taps taps = {.first = (first + nodes) % nodes};
  lattice_weights(field, axis, first, position, taps.weight);
  return taps;
}

typedef struct {
  int64_t nodes[3], width;
  Taps along_z, *along_x;
  float *lattice_row; /* smoothed along z, and continued for TAPS nodes past its end */
  float *rows;        /* TAPS lattice rows, smoothed along z and x */
  int64_t held[TAPS]; /* which row each of those is */
} Smoother;

static const float *smoothed_row(const LevelField *field, Smoother *smoother, int64_t row) {
  const int64_t *nodes = smoother->nodes;
  float *values = smoother->rows + row % TAPS * smoother->width, *lattice = smoother->lattice_row;
  if (smoother->held[row % TAPS] == row) return values;
  smoother->held[row % TAPS] = row;
  for (int64_t i = 0; i < nodes[0]; i++) lattice[i] = 0;
  for (int tap = 0; tap < TAPS; tap++) {
    const int64_t start = ((smoother->along_z.first + tap) % nodes[2] * nodes[1] + row % nodes[1]) * nodes[0];
    for (int64_t i = 0; i < nodes[0]; i++)
      lattice[i] += smoother->along_z.weight[tap] * white_noise(field->seed, start + i);
  }
  for (int tap = 0; tap < TAPS; tap++) lattice[nodes[0] + tap] = lattice[tap];
  for (int64_t x = 0; x < smoother->width; x++) {
    const Taps *taps = &smoother->along_x[x];
    float sum = 0;
    for (int tap = 0; tap < TAPS; tap++) sum += taps->weight[tap] * lattice[taps->first + tap];
    values[x] = sum;
  }
  return values;
}

static void smooth_patch(const LevelField *field, Smoother *smoother, const Patch *patch,
                         float *restrict values) {
  const int64_t width = smoother->width;
  for (int tap = 0; tap < TAPS; tap++) smoother->held[tap] = -1;
  smoother->along_z = taps_at(field, 2, patch->first.at[2]);
  for (int64_t x = 0; x < width; x++)
    smoother->along_x[x] = taps_at(field, 0, patch->first.at[0] + (double)x * patch->step.at[0]);
  for (int64_t y = 0; y < patch->count[1]; y++) {
    const Taps taps = taps_at(field, 1, patch->first.at[1] + (double)y * patch->step.at[1]);
    const float *rows[TAPS];
    for (int tap = 0; tap < TAPS; tap++) rows[tap] = smoothed_row(field, smoother, taps.first + tap);
    for (int64_t x = 0; x < width; x++) {
      float sum = 0;
      for (int tap = 0; tap < TAPS; tap++) sum += taps.weight[tap] * rows[tap][x];
      values[y * width + x] = sum;
    }
  }
}

static bool sample_noise(const LevelField *field, const Patch *patch, float *values) {
  Smoother smoother = {.width = patch->count[0]};
  for (int axis = 0; axis < 3; axis++) smoother.nodes[axis] = lattice_nodes(field, axis);
  smoother.along_x = malloc((size_t)smoother.width * sizeof *smoother.along_x);
  smoother.lattice_row = calloc((size_t)smoother.nodes[0] + TAPS, sizeof *smoother.lattice_row);
  smoother.rows = calloc((size_t)smoother.width * TAPS, sizeof *smoother.rows);
  const bool ok = smoother.along_x && smoother.lattice_row && smoother.rows;
  if (ok) smooth_patch(field, &smoother, patch, values);
  free(smoother.along_x);
  free(smoother.lattice_row);
  free(smoother.rows);
  return ok;
}

LevelField noise_field(Vector period, uint64_t seed) {
  Random scrambled = {seed};
  return (LevelField){
      .sample = sample_noise, .period = period, .low = -6, .high = 6, .seed = random_bits(&scrambled)};
}

/* Where the field's correlation is sin(a), the covariance of its two phases about the level t is the integral
 * from 0 to a of exp(-t^2 / (1 + sin u)) / (2 pi) du. */
double noise_correlation_length(double porosity) {
  double level = 0;
  for (int halving = 0; halving < 40; halving++)
    level += ldexp(erfc(level / M_SQRT2) / 2 > porosity ? 4 : -4, -halving);
  const double wanted = porosity * (1 - porosity) / M_E, step = 1e-4;
  double angle = 0, covariance = 0;
  while (covariance < wanted && angle < M_PI_2 - 2 * step) {
    covariance += exp(-level * level / (1 + sin(angle + step / 2))) / (2 * M_PI) * step;
    angle += step;
  }
  return 2 * sqrt(-log(sin(angle)));
}
