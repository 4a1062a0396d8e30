/* What follows from the gradient of velocity: vorticity, the Q-criterion, enstrophy and the stress to start
 * from. It is taken by differences between the six nearest nodes. */
#pragma once

#include "kernels/collision.h"
#include "kernels/populations.h"

typedef struct {
  Grid grid;
  int64_t stride;
  const void *moments;
  double compressibility; /* as in Relaxation */
  void *vortices;         /* unless it is NULL, it receives Q and the vorticity, laid out like the moments */
} VelocityArgs;

enum { DIAGNOSTIC_ENERGY, DIAGNOSTIC_ENSTROPHY, DIAGNOSTIC_COUNT };

/* How many indices the kernels below take: one for each bit of the grid. */
PORTABLE int64_t velocity_tasks(const VelocityArgs *a) {
  return 64LL * a->grid.row_words * a->grid.size[1] * a->grid.size[2];
}

/* False, with `u` left alone, where there is no node. */
PORTABLE bool velocity_at(const VelocityArgs *a, Voxel v, real u[3]) {
  v = grid_fold(&a->grid, v);
  if (!grid_has_node(&a->grid, v)) return false;
  const Moments m = moments_load(a->moments, a->stride, grid_rank(&a->grid, v));
  UNROLL
  for (int c = 0; c < 3; c++) u[c] = m.momentum[c] / (1 + (real)a->compressibility * m.density);
  return true;
}

/* The derivative of the velocity u along an axis: central, or one-sided beside a wall or an opening, wherever
 * that lies and however it moves. Returns the square of the second difference, or 0 if there is none. */
PORTABLE real velocity_slope(const VelocityArgs *a, Voxel v, int axis, const real u[3], real slope[3]) {
  real before[3] = {u[0], u[1], u[2]}, after[3] = {u[0], u[1], u[2]}, bend = 0;
  v.x[axis] -= 1;
  const bool has_before = velocity_at(a, v, before);
  v.x[axis] += 2;
  const bool central = velocity_at(a, v, after) && has_before;
  UNROLL
  for (int c = 0; c < 3; c++) {
    slope[c] = (after[c] - before[c]) / (central ? (real)2 : (real)1);
    bend += (after[c] - 2 * u[c] + before[c]) * (after[c] - 2 * u[c] + before[c]);
  }
  return central ? bend : 0;
}

typedef struct {
  int64_t node;
  real u[3], slope[3][3]; /* slope[i][j] is that of component j along axis i */
  real bend;
} Gradient;

/* At a bit of the grid. False if that is no node. */
PORTABLE bool velocity_gradient(const VelocityArgs *a, int64_t bit, Gradient *g) {
  Voxel v = grid_word_start(&a->grid, bit >> 6);
  v.x[0] += (int)(bit & 63);
  if (!grid_has_node(&a->grid, v) || !velocity_at(a, v, g->u)) return false;
  g->node = grid_rank(&a->grid, v);
  g->bend = 0;
  UNROLL
  for (int axis = 0; axis < 3; axis++) g->bend += velocity_slope(a, v, axis, g->u, g->slope[axis]);
  return true;
}

/* For each bit of the grid. Central differences miss a share of (k h)^2 / 3 of a wave's enstrophy. A third of
 * the squared second differences makes that up, so the sum is of fourth order in a periodic box. */
PORTABLE void velocity_diagnose(const VelocityArgs *a, int64_t bit, double sum[DIAGNOSTIC_COUNT]) {
  Gradient g;
  if (!velocity_gradient(a, bit, &g)) return;
  real q = 0, squared_speed = 0, squared_curl = g.bend / 3;
  Moments found;
  UNROLL
  for (int i = 0; i < 3; i++) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): every slope is set */
    found.momentum[i] = g.slope[j][k] - g.slope[k][j];
    q -= g.slope[i][i] * g.slope[i][i] / 2 + g.slope[j][k] * g.slope[k][j];
    squared_speed += g.u[i] * g.u[i];
    squared_curl += found.momentum[i] * found.momentum[i];
  }
  found.density = q;
  if (a->vortices) moments_store(a->vortices, a->stride, g.node, found);
  sum[DIAGNOSTIC_ENERGY] += (double)squared_speed / 2;
  sum[DIAGNOSTIC_ENSTROPHY] += (double)squared_curl / 2;
}

typedef struct {
  VelocityArgs field;
  Populations populations;
  double shear; /* as in Relaxation */
} StrainArgs;

/* For each bit of the grid, after step_start: adds the stress that a collision leaves of the field's strain
 * (Skordos 1993). Without it the first step is far too viscous, and the flow rings. */
PORTABLE void velocity_strain(const StrainArgs *a, int64_t bit) {
  Gradient g;
  if (!velocity_gradient(&a->field, bit, &g)) return;
  const real share = (real)((0.5 - a->shear) / 3);
  Tensor stress;
  UNROLL
  for (int i = 0; i < 3; i++) {
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): every slope is set */
    stress.normal[i] = 2 * share * g.slope[i][i];
    stress.shear[i] = share * (g.slope[(i + 1) % 3][(i + 2) % 3] + g.slope[(i + 2) % 3][(i + 1) % 3]);
  }
  UNROLL
  for (int i = 1; i < Q; i++) {
    if (!lattice_has(i)) continue;
    *populations_wall(&a->populations, g.node, i) += tensor_lift(i, &stress);
    *populations_wall(&a->populations, g.node, 0) -= tensor_lift(i, &stress);
  }
}
