/* The noise sits on a lattice about one kernel width apart, and is drawn afresh wherever it is needed, so no
 * volume is stored. The kernel is separable: it is applied along z, then x, then y. */
#include "geometry/generate/noise.h"

#include <stdlib.h>

#include "base/random.h"

/* At this spacing the lattice shows in the field's statistics by 0.2 %, and the taps reach 4.4 widths. */
#define LATTICE_SPACING 1.25
enum { TAPS = 8 };

/* The weights of lattice nodes first ... first + TAPS - 1, which wrap round, for one coordinate. */
typedef struct {
  int64_t first;
  float weight[TAPS];
} Taps;

static int64_t lattice_nodes(const LevelField *field, int axis) {
  return (int64_t)ceil(field->period.at[axis] / LATTICE_SPACING);
}

static Taps taps_at(const LevelField *field, int axis, double position) {
  const int64_t nodes = lattice_nodes(field, axis);
  const double period = field->period.at[axis], spacing = period / (double)nodes;
  if (nodes == 1) return (Taps){0, {1}};
  /* A short period has one tap for each node, which gathers that node's images. */
  const int images = nodes <= TAPS ? 6 : 0;
  const int64_t first = images ? 0 : (int64_t)floor(position / spacing) - (TAPS / 2 - 1);
  double weight[TAPS] = {0}, squares = 0;
  for (int tap = 0; tap < TAPS && tap < nodes; tap++) {
    for (int image = -images; image <= images; image++) {
      const double distance = (double)(first + tap) * spacing + image * period - position;
      weight[tap] += exp(-distance * distance / 2);
    }
    squares += weight[tap] * weight[tap];
  }
  Taps taps = {.first = (first + nodes) % nodes};
  for (int tap = 0; tap < TAPS; tap++) taps.weight[tap] = (float)(weight[tap] / sqrt(squares));
  return taps;
}

/* The sum of four uniform numbers, scaled to unit variance. Smoothing makes it Gaussian. */
static float white_noise(uint64_t seed, int64_t node) {
  Random random = random_skip((Random){seed}, (uint64_t)node);
  const uint64_t bits = random_bits(&random);
  const int sum = (int)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));
  return (float)(sum - 2 * 0xffff) * (1.7320508F / 0x10000);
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

double noise_at(const LevelField *field, Vector point) {
  Taps taps[3];
  int64_t nodes[3], at[3][TAPS];
  for (int axis = 0; axis < 3; axis++) {
    taps[axis] = taps_at(field, axis, point.at[axis]);
    nodes[axis] = lattice_nodes(field, axis);
    for (int tap = 0; tap < TAPS; tap++) at[axis][tap] = (taps[axis].first + tap) % nodes[axis];
  }
  double sum = 0;
  for (int z = 0; z < TAPS; z++)
    for (int y = 0; y < TAPS; y++) {
      const int64_t start = (at[2][z] * nodes[1] + at[1][y]) * nodes[0];
      float row = 0;
      for (int x = 0; x < TAPS; x++) row += taps[0].weight[x] * white_noise(field->seed, start + at[0][x]);
      sum += taps[2].weight[z] * taps[1].weight[y] * row;
    }
  return sum;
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
