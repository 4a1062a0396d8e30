#include "geometry/scan/clean.h"

#include <float.h>
#include <math.h>

#include "base/clones.h"

/* The deconvolution. Clipping to 0 ... 1 after each step is what keeps the noise down. */
enum { STEPS = 3 };
#define STEP_LENGTH 1.9F
#define MOST_BLUR 1.8

/* The widths of the Gaussians that smooth the surface, in voxels. */
#define GREY_SMOOTHING 0.55
#define SMOOTHING_PER_GRAIN 5
#define MOST_SMOOTHING 1.3
#define MASK_SMOOTHING 0.8

/* A mask's level on flat faces, and the least that a voxel keeps however thin its feature is. */
#define FLAT_LEVEL 0.252F
#define LEAST_LEVEL 0.06F
#define THIN_LEVEL 0.5F
/* Smoothing acts in full where this share of the voxels nearby lie on edges. */
#define EDGE_SHARE 0.03F

/* A voxel averages what lies within it. */
static double scanner_variance(double blur) {
  return pow(fmin(blur, MOST_BLUR), 2) + 1.0 / 12;
}

static double grey_smoothing(Imaging imaging) {
  return fmin(GREY_SMOOTHING + SMOOTHING_PER_GRAIN * imaging.grain, MOST_SMOOTHING);
}

int clean_grey_margin(Imaging imaging) {
  return 3 + gaussian_of(2 * scanner_variance(imaging.blur)).radius;
}

/* 2 G - G G - 1/2 smooths as G does, but does not shrink what is curved. */
static void smooth(const Block *block, double width) {
  const Gaussian blur = gaussian_of(width * width);
  block_blend(block, blur, (Blend){block->values, 2, -1, .low = -FLT_MAX, .high = FLT_MAX});
  block_blend(block, blur, (Blend){block->values, 0, 1, .offset = -0.5F, -FLT_MAX, FLT_MAX});
}

double clean_slope(Imaging imaging) {
  const double variance = pow(grey_smoothing(imaging), 2), own = 0.25;
  return (2 / sqrt(variance + own) - 1 / sqrt(2 * variance + own)) / sqrt(2 * M_PI);
}

CLONED static void clip(float *values, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    const float raised = values[i] > 0 ? values[i] : 0;
    values[i] = raised < 1 ? raised : 1;
  }
}

/* Landweber's iteration, u += B (g - B u), in which the two blurs of u are one of twice the variance. */
void clean_grey(Block *block, Imaging imaging) {
  const double variance = scanner_variance(imaging.blur);
  const Gaussian twice = gaussian_of(2 * variance);
  block_blend(block, gaussian_of(variance),
              (Blend){block->spare, 0, STEP_LENGTH, .low = -FLT_MAX, .high = FLT_MAX});
  clip(block->values, block_voxels(block));
  for (int step = 0; step < STEPS; step++)
    block_blend(block, twice, (Blend){block->values, 1, -STEP_LENGTH, block->spare, .low = 0, .high = 1});
  smooth(block, grey_smoothing(imaging));
}

/* Sets `edges` to 1 at the pores that touch an edge of solid, in the plane of two strides. */
CLONED static void mark_edges(const float *restrict pore, int64_t count, int64_t u, int64_t v,
                              float *restrict edges) {
  for (int64_t i = u + v; i < count - u - v; i++) {
    const float ahead =
        pore[i + v] * (pore[i + u] * (1 - pore[i + u + v]) + pore[i - u] * (1 - pore[i - u + v]));
    const float behind =
        pore[i - v] * (pore[i + u] * (1 - pore[i + u - v]) + pore[i - u] * (1 - pore[i - u - v]));
    edges[i] += pore[i] * (ahead + behind);
  }
}

/* `near` holds the share of edges about each voxel, with the voxel's own sign. */
CLONED static void hold_sides(float *restrict levels, const float *restrict near, int64_t count) {
  const float least = LEAST_LEVEL, thin = THIN_LEVEL, full = 1 / EDGE_SHARE;
  for (int64_t i = 0; i < count; i++) {
    const float side = copysignf(1, near[i]), share = side * near[i] * full, weight = share < 1 ? share : 1;
    const float own = side * levels[i], held = own > least ? own : least + thin * (least - own);
    levels[i] = side * (FLAT_LEVEL + weight * (held - FLAT_LEVEL));
  }
}

CLONED static void copy_sides(const float *restrict pore, int64_t count, float *restrict near) {
  for (int64_t i = 0; i < count; i++) near[i] = copysignf(near[i], pore[i] - 0.5F);
}

/* The steps of a staircase jut into the pores, and are smoothed. Slits and ducts have none, and stay as they
 * are.
 */
void clean_mask(Block *block) {
  const int64_t count = block_voxels(block), strides[3] = {1, block->size[0], block_slice(block)};
  for (int64_t i = 0; i < count; i++) block->spare[i] = 0;
  for (int u = 0; u < 3; u++)
    for (int v = u + 1; v < 3; v++)
      if (block->size[u] > 1 && block->size[v] > 1)
        mark_edges(block->values, count, strides[u], strides[v], block->spare);
  Block edges = *block;
  edges.values = block->spare;
  block_blur(&edges, gaussian_of(1.5), edges.values);
  copy_sides(block->values, count, block->spare);
  smooth(block, MASK_SMOOTHING);
  hold_sides(block->values, block->spare, count);
}
