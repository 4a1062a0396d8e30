#include "src/study/probe.h"

#include "base/linear.h"

enum { TERMS = 4, REACH = 2 };

double probe_value(const Grid *grid, Slab slab, const float *values, const double at[3]) {
  double normal[TERMS * TERMS] = {0}, fit[TERMS] = {0}, nearest = INFINITY;
  const int side = 2 * REACH + 1;
  for (int i = 0; i < side * side * side; i++) {
    const int offset[3] = {i % side, i / side % side, i / (side * side)};
    Voxel v;
    double terms[TERMS] = {1}, squared = 0;
    for (int axis = 0; axis < 3; axis++) {
      v.x[axis] = (int)floor(at[axis]) + offset[axis] - REACH;
      terms[axis + 1] = v.x[axis] + 0.5 - at[axis];
      squared += terms[axis + 1] * terms[axis + 1];
    }
    v.x[2] -= (int)slab.first;
    if (!grid_contains(grid, v) || !grid_has_node(grid, v) || squared >= REACH * REACH) continue;
    nearest = fmin(nearest, sqrt(squared));
    const double weight = pow(1 - squared / (REACH * REACH), 2);
    for (int row = 0; row < TERMS; row++) {
      fit[row] += weight * terms[row] * values[grid_rank(grid, v)];
      for (int column = 0; column < TERMS; column++)
        normal[row * TERMS + column] += weight * terms[row] * terms[column];
    }
  }
  comm_reduce(slab.comm, REDUCE_SUM, normal, (int64_t)TERMS * TERMS);
  comm_reduce(slab.comm, REDUCE_SUM, fit, TERMS);
  /* A little weight on the slopes fixes those that the nodes leave open, as in a sheet one voxel thick. */
  for (int row = 1; row < TERMS; row++) normal[row * TERMS + row] += 1e-9;
  return comm_min(slab.comm, nearest) < 1.25 && linear_solve(TERMS, normal, fit) ? fit[0] : NAN;
}
