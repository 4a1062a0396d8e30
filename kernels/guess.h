/* A first guess at a flow, from the same flow on voxels twice as large. */
#pragma once

#include "kernels/d3q19.h"
#include "kernels/grid.h"

typedef struct {
  Grid coarse, fine;
  int lead;           /* the fine slices from the start of the coarse grid to that of the fine one */
  const float *field; /* MOMENT_COUNT arrays on the coarse nodes */
  int64_t coarse_nodes;
  double density_scale, momentum_scale;
  void *moments; /* on the fine nodes */
  int64_t stride;
} GuessArgs;

/* Trilinear interpolation. Solid has no momentum, and has no say in the density. A node with no coarse node
 * about it keeps the moments that it has. */
PORTABLE void guess_node(const GuessArgs *a, Voxel v, int64_t node) {
  float sums[MOMENT_COUNT] = {0}, fluid = 0;
  for (int corner = 0; corner < 8; corner++) {
    Voxel at;
    float weight = 1;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
      const bool far = (corner >> axis & 1) != 0;
      const int x = v.x[axis] / 2 + (far ? 2 * (v.x[axis] % 2) - 1 : 0), last = a->coarse.size[axis] - 1;
      at.x[axis] = x < 0 ? 0 : (x > last ? last : x);
      weight *= far ? 0.25F : 0.75F;
    }
    if (!grid_has_node(&a->coarse, at)) continue;
    const float *values = a->field + grid_rank(&a->coarse, at);
    fluid += weight;
    UNROLL
    for (int k = 0; k < MOMENT_COUNT; k++) sums[k] += weight * values[k * a->coarse_nodes];
  }
  if (fluid == 0) return;
  Moments m;
  m.density = (real)a->density_scale * (real)(sums[0] / fluid);
  UNROLL
  for (int axis = 0; axis < 3; axis++) m.momentum[axis] = (real)a->momentum_scale * (real)sums[1 + axis];
  moments_store(a->moments, a->stride, node, m);
}

/* For each word of the fine grid. */
PORTABLE void guess_refine(const GuessArgs *a, int64_t word) {
  const Voxel start = grid_word_start(&a->fine, word);
  int64_t node = a->fine.before[word];
  for (uint64_t bits = a->fine.bits[word]; bits; bits &= bits - 1, node++) {
    Voxel v = start;
    v.x[0] += lowest_bit(bits);
    v.x[2] += a->lead;
    guess_node(a, v, node);
  }
}
