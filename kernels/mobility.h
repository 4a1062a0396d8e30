/* How easily fluid moves at each node: w, from w / reach - lap w = 1 with w = 0 on walls.
 *
 * In a straight channel, w is the velocity profile at unit viscosity and gradient. The first term caps w at
 * `reach`: in a wide pore the flow has only one cycle in which to answer a change of pressure. It also bounds
 * the condition number, so that a fixed, small number of Chebyshev sweeps solves the equation. */
#pragma once

#include "kernels/table.h"

typedef struct {
  Table table;
  const float *current;
  float *other; /* the sweep before `current`; replaced by the one after it */
  float reach;
  float weight;  /* of a Jacobi sweep against the older values */
  uint32_t cuts; /* the directions, as in the flags, along which ghosts count as neighbours */
} MobilityArgs;

PORTABLE void mobility_sweep(const MobilityArgs *a, int64_t node) {
  const uint32_t flags = a->table.flags[node] | (a->table.flags[node] >> GHOST_SHIFT & a->cuts);
  float sum = 1, diagonal = 1 / a->reach + 2 * (float)(int)(flags >> WALLS_SHIFT & WALLS_MASK);
  UNROLL
  for (int i = 1; i <= AXIAL_DIRECTIONS; i++) {
    const uint32_t neighbour = table_neighbour(&a->table, node, flags, i);
    const float streams = (float)(int)(flags >> i & 1);
    sum += streams * a->current[table_choose(flags, i, neighbour, (uint32_t)node)];
    diagonal += streams;
  }
  a->other[node] += a->weight * (sum / diagonal - a->other[node]);
}
