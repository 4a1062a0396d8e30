/* The white noise of a noise field, on a lattice about one kernel width apart, and the kernel's weights. */
#pragma once

#include "base/random.h"
#include "geometry/generate/level_field.h"

/* At this spacing the lattice shows in the field's statistics by 0.2 %, and the taps reach 4.4 widths. */
#define LATTICE_SPACING 1.25
enum { TAPS = 8, TAPS_BEHIND = TAPS / 2 - 1 };

static inline int64_t lattice_nodes(const LevelField *field, int axis) {
  return (int64_t)ceil(field->period.at[axis] / LATTICE_SPACING);
}

/* The weights of nodes first ... first + TAPS - 1 at one coordinate. A short period, of at most TAPS nodes,
 * has one tap for each node from 0 on, which gathers that node's images. */
static inline void lattice_weights(const LevelField *field, int axis, int64_t first, double position,
                                   float weights[TAPS]) {
  const int64_t nodes = lattice_nodes(field, axis);
  const double period = field->period.at[axis], spacing = period / (double)nodes;
  const int images = nodes <= TAPS ? 6 : 0;
  double weight[TAPS] = {0}, squares = 0;
  for (int tap = 0; tap < TAPS && tap < nodes; tap++) {
    for (int image = -images; image <= images; image++) {
      const double distance = (double)(first + tap) * spacing + image * period - position;
      weight[tap] += exp(-distance * distance / 2);
    }
    squares += weight[tap] * weight[tap];
  }
  for (int tap = 0; tap < TAPS; tap++) weights[tap] = (float)(weight[tap] / sqrt(squares));
}

/* The sum of four uniform numbers, scaled to unit variance. Smoothing makes it Gaussian. */
static inline float white_noise(uint64_t seed, int64_t node) {
  Random random = random_skip((Random){seed}, (uint64_t)node);
  const uint64_t bits = random_bits(&random);
  const int sum = (int)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));
  return (float)(sum - 2 * 0xffff) * (1.7320508F / 0x10000);
}
