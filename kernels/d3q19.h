/* The D3Q19 lattice, and D2Q9 as its shadow on a slice. Direction 0 is at rest, and each odd direction is
 * followed by its opposite. D2Q9 keeps the numbers: it lacks the directions that leave the slice, and their
 * weights go to those that they fall on. */
#pragma once

#include "kernels/portable.h"

enum { Q = 19, AXIAL_DIRECTIONS = 6 /* directions 1 to 6 cross voxel faces: +x, -x, +y, -y, +z, -z */ };

/* The kernels that touch populations are compiled for each lattice. Host code asks the Lattice instead. */
#ifdef PERMEA_D2Q9
enum { DIMENSIONS = 2 };
#else
enum { DIMENSIONS = 3 };
#endif

PORTABLE int lattice_c(int i, int axis) {
  CONSTANT_TABLE signed char c[Q][3] = {{0, 0, 0},  {1, 0, 0},   {-1, 0, 0},  {0, 1, 0},   {0, -1, 0},
                                        {0, 0, 1},  {0, 0, -1},  {1, 1, 0},   {-1, -1, 0}, {1, -1, 0},
                                        {-1, 1, 0}, {1, 0, 1},   {-1, 0, -1}, {1, 0, -1},  {-1, 0, 1},
                                        {0, 1, 1},  {0, -1, -1}, {0, 1, -1},  {0, -1, 1}};
  return (int)c[i][axis];
}

/* Whether direction i belongs to the lattice that is being compiled. */
PORTABLE bool lattice_has(int i) {
  return DIMENSIONS == 3 || lattice_c(i, 2) == 0;
}

/* The number of directions in the lattice of two or three dimensions. */
PORTABLE int lattice_populations(int dimensions) {
  return dimensions == 2 ? 9 : Q;
}

/* lattice_c for an axis that is known only at run time. */
PORTABLE int lattice_along(int i, int axis) {
  return axis == 0 ? lattice_c(i, 0) : (axis == 1 ? lattice_c(i, 1) : lattice_c(i, 2));
}

/* The direction with velocity c, which must be one of the lattice's. */
PORTABLE int lattice_direction(const int c[3]) {
  int i = 0;
  while (i < Q - 1 && (lattice_c(i, 0) != c[0] || lattice_c(i, 1) != c[1] || lattice_c(i, 2) != c[2])) i++;
  return i;
}

PORTABLE int lattice_opposite(int i) {
  return i == 0 ? 0 : (i % 2 == 1 ? i + 1 : i - 1);
}

PORTABLE real lattice_weight(int i) {
  const double rest = DIMENSIONS == 2 ? 4.0 / 9 : 1.0 / 3, axial = DIMENSIONS == 2 ? 1.0 / 9 : 1.0 / 18;
  return (real)(!lattice_has(i) ? 0 : (i == 0 ? rest : (i <= AXIAL_DIRECTIONS ? axial : 1.0 / 36)));
}

/* Three times the weight of a moving direction: its share of the momentum. They are rounded so as to add up
 * exactly, or a flow with no walls would gain 3e-8 of its momentum at each step in single precision. */
PORTABLE real lattice_momentum_share(int i) {
  const real larger = (real)(2.0 / 3), smaller = 1 - larger;
  if (DIMENSIONS == 2) return i <= AXIAL_DIRECTIONS ? larger / 2 : smaller / 4;
  return i <= AXIAL_DIRECTIONS ? smaller / 2 : larger / 8;
}

/* sum + c * value for c of -1, 0 or 1. A compiler may not drop a product with zero; it does drop this. */
PORTABLE real add_signed(real sum, int c, real value) {
  return c == 0 ? sum : (c > 0 ? sum + value : sum - value);
}

/* The start of a sum. Unlike +0, adding -0 changes no number, so the addition compiles to nothing. */
#define EMPTY_SUM ((real)-0.0)

PORTABLE real lattice_dot(int i, const real v[3]) {
  real sum = EMPTY_SUM;
  UNROLL
  for (int axis = 0; axis < 3; axis++) sum = add_signed(sum, lattice_c(i, axis), v[axis]);
  return sum;
}

/* Density, as a departure from the fluid at rest, and momentum. In memory: four arrays in this order. */
enum { MOMENT_COUNT = 4 };
typedef struct {
  real density, momentum[3];
} Moments;

PORTABLE Moments lattice_moments(const real f[Q]) {
  Moments m = {f[0], {EMPTY_SUM, EMPTY_SUM, EMPTY_SUM}};
  UNROLL
  for (int i = 1; i < Q; i += 2) {
    if (!lattice_has(i)) continue;
    m.density += f[i] + f[i + 1];
    UNROLL
    for (int axis = 0; axis < 3; axis++)
      m.momentum[axis] = add_signed(m.momentum[axis], lattice_c(i, axis), f[i] - f[i + 1]);
  }
  return m;
}

/* The population of direction i that carries these moments and no stress. */
PORTABLE real lattice_lift(int i, Moments m) {
  return lattice_weight(i) * (m.density + 3 * lattice_dot(i, m.momentum));
}

PORTABLE Moments moments_load(const void *arrays, int64_t stride, int64_t node) {
  const real *at = (const real *)arrays + node;
  const Moments m = {at[0], {at[stride], at[2 * stride], at[3 * stride]}};
  return m;
}

PORTABLE void moments_store(void *arrays, int64_t stride, int64_t node, Moments m) {
  real *at = (real *)arrays + node;
  at[0] = m.density;
  UNROLL
  for (int axis = 0; axis < 3; axis++) at[(axis + 1) * stride] = m.momentum[axis];
}
