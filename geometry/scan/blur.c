#include "geometry/scan/blur.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clones.h"
#include "base/order.h"

enum { RING_SLICES = 2 * BLUR_RADIUS_LIMIT + 1 };

/* Tap i is ratio^(i^2), and the ratio is found by bisection. */
Gaussian gaussian_of(double variance) {
  Gaussian blur = {.radius = (int)clamp(ceil(2.2 * sqrt(fmax(variance, 0)) + 0.2), 1, BLUR_RADIUS_LIMIT)};
  double taps[BLUR_RADIUS_LIMIT + 1] = {1}, ratio = 0.5, sum = 1;
  for (int halving = 2; halving < 30; halving++) {
    double spread = 0, factor = ratio;
    sum = 1;
    for (int i = 1; i <= blur.radius; i++, factor *= ratio * ratio) {
      taps[i] = taps[i - 1] * factor;
      sum += 2 * taps[i], spread += 2 * i * i * taps[i];
    }
    ratio += ldexp(spread < variance * sum ? 1 : -1, -halving);
  }
  for (int i = 0; i <= blur.radius; i++) blur.taps[i] = (float)(taps[i] / sum);
  return blur;
}

static float *take_floats(int64_t count) {
  return aligned_alloc(64, (size_t)(count / 16 + 1) * 64);
}

bool block_create(const int size[3], Block *block) {
  *block = (Block){{size[0], size[1], size[2]}, .values = NULL};
  block->values = take_floats(block_voxels(block));
  block->spare = take_floats(block_voxels(block));
  block->ring = take_floats((RING_SLICES + 1) * block_slice(block));
  return block->values && block->spare && block->ring;
}

void block_release(Block *block) {
  free(block->values);
  free(block->spare);
  free(block->ring);
  block->values = block->spare = block->ring = NULL;
}

/* `rows[radius]` is the middle one. */
static inline void weigh_with(int radius, const float *taps, const float *const *rows, int64_t count,
                              float *restrict out) {
  for (int64_t i = 0; i < count; i++) {
    float sum = taps[0] * rows[radius][i];
#pragma GCC unroll 6
    for (int r = 1; r <= radius; r++) sum += taps[r] * (rows[radius - r][i] + rows[radius + r][i]);
    out[i] = sum;
  }
}

/* With a constant radius, the loop vectorises. */
CLONED static void weigh(Gaussian blur, const float *const *rows, int64_t count, float *restrict out) {
#pragma GCC unroll 6
  for (int radius = 1; radius <= BLUR_RADIUS_LIMIT; radius++)
    if (radius == blur.radius) weigh_with(radius, blur.taps, rows, count, out);
}

/* A slice is taken as one long row, whose two ends are left as they are. */
static void blur_along(Gaussian blur, const float *in, int64_t count, int64_t stride, int side, float *out) {
  const int64_t end = side == 1 || 2 * stride * blur.radius >= count ? count : blur.radius * stride;
  memcpy(out, in, (size_t)end * sizeof *out);
  if (end == count) return;
  memcpy(out + count - end, in + count - end, (size_t)end * sizeof *out);
  const float *rows[RING_SLICES];
  for (int r = 0; r <= 2 * blur.radius; r++) rows[r] = in + r * stride;
  weigh(blur, rows, count - 2 * end, out + end);
}

CLONED static void blend_slice(Blend blend, const float *own, const float *blurred, int64_t count) {
  const float *extra = blend.extra ? blend.extra : own;
  const float share = blend.extra ? 1 : 0;
#pragma omp simd
  for (int64_t i = 0; i < count; i++) {
    const float sum = blend.keep * own[i] + blend.weight * blurred[i] + (share * extra[i] + blend.offset);
    const float raised = sum > blend.low ? sum : blend.low;
    blend.out[i] = raised < blend.high ? raised : blend.high;
  }
}

/* Each slice is blurred within itself, into a ring, before its own result can replace it. */
void block_blend(const Block *block, Gaussian blur, Blend blend) {
  const int64_t count = block_slice(block), slices = block->size[2], kept = 2 * blur.radius + 1;
  float *scratch = block->ring + RING_SLICES * count;
  for (int64_t z = 0, ready = 0; z < slices; z++) {
    for (; ready <= z + blur.radius && ready < slices; ready++) {
      blur_along(blur, block->values + ready * count, count, block->size[0], block->size[1], scratch);
      blur_along(blur, scratch, count, 1, block->size[0], block->ring + ready % kept * count);
    }
    const float *rows[RING_SLICES];
    for (int r = 0; r < kept; r++)
      rows[r] = block->ring + clamp_whole(z + r - blur.radius, 0, slices - 1) % kept * count;
    weigh(blur, rows, count, scratch);
    blend_slice(blend, block->values + z * count, scratch, count);
    blend.out += count;
    if (blend.extra) blend.extra += count;
  }
}

void block_blur(const Block *block, Gaussian blur, float *out) {
  block_blend(block, blur, (Blend){out, .weight = 1, .low = -FLT_MAX, .high = FLT_MAX});
}
