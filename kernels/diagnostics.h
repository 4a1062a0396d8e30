/* Sums over a steady creeping flow: where it loses its power, and its volume averages. */
#pragma once

#include "kernels/layer.h"
#include "kernels/populations.h"

typedef struct {
  Grid grid;
  Populations populations;
  bool odd;                   /* whether the last step was an odd one */
  double even_loss, odd_loss; /* what a collision dissipates of the square of each part */
} LossArgs;

enum {
  LOSS_TOTAL,
  LOSS_ODD_AT_EDGES,
  LOSS_ODD_ELSEWHERE,
  LOSS_TIMES_WALLS, /* each node's, times the number of its faces that are walls */
  LOSS_COUNT
};

/* Bit i: direction i arrives from fluid, in the box or beyond an open face. */
PORTABLE uint32_t diagnose_open_links(const Grid *grid, Voxel v, uint32_t flags) {
  bool on_face = false;
  UNROLL
  for (int axis = 0; axis < DIMENSIONS; axis++)
    on_face = on_face || v.x[axis] == 0 || v.x[axis] == grid->size[axis] - 1;
  for (int i = 1; on_face && i < Q; i++)
    if (!grid_contains(grid, link_origin(v, i)) && link_is_open(grid, v, i)) flags |= 1U << i;
  return flags;
}

/* Beside flat walls, and in the corners between them, a diagonal link is open just where both of its axial
 * parts are. It is otherwise where an edge of the solid juts into the pore. */
PORTABLE bool diagnose_at_edge(uint32_t open) {
  bool edge = false;
  UNROLL
  for (int i = AXIAL_DIRECTIONS + 1; i < Q; i++) {
    uint32_t parts = 1;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
      if (lattice_c(i, axis) != 0) parts &= open >> (2 * axis + (lattice_c(i, axis) > 0 ? 1 : 2));
    edge = edge || (lattice_has(i) && parts != (open >> i & 1));
  }
  return edge;
}

/* The squares of the even and of the odd part of the populations' departure from equilibrium. */
typedef struct {
  real even, odd;
} Departure;

PORTABLE Departure diagnose_departure(const real f[Q]) {
  const Moments m = lattice_moments(f);
  const real rest = f[0] - lattice_lift(0, m);
  Departure squares = {rest * rest / lattice_weight(0), 0};
  UNROLL
  for (int i = 1; i < Q; i += 2) {
    if (!lattice_has(i)) continue;
    const real along = f[i] - lattice_lift(i, m), against = f[i + 1] - lattice_lift(i + 1, m);
    squares.even += (along + against) * (along + against) * (1 / (2 * lattice_weight(i)));
    squares.odd += (along - against) * (along - against) * (1 / (2 * lattice_weight(i)));
  }
  return squares;
}

/* For each word of the grid. */
PORTABLE void diagnose_losses(const LossArgs *a, int64_t word, double sum[LOSS_COUNT]) {
  const Voxel start = grid_word_start(&a->grid, word);
  int64_t node = a->grid.before[word];
  for (uint64_t bits = a->grid.bits[word]; bits; bits &= bits - 1, node++) {
    Voxel v = start;
    v.x[0] += lowest_bit(bits);
    real f[Q];
    populations_sent(&a->populations, node, a->odd, f);
    const Departure squares = diagnose_departure(f);
    const double odd = a->odd_loss * (double)squares.odd, total = odd + a->even_loss * (double)squares.even;
    const uint32_t flags = a->populations.table.flags[node];
    const bool edge = diagnose_at_edge(diagnose_open_links(&a->grid, v, flags));
    sum[LOSS_TOTAL] += total;
    sum[LOSS_ODD_AT_EDGES] += edge ? odd : 0;
    sum[LOSS_ODD_ELSEWHERE] += edge ? 0 : odd;
    sum[LOSS_TIMES_WALLS] += total * (int)(flags >> WALLS_SHIFT & WALLS_MASK);
  }
}

typedef struct {
  const void *moments;
  int64_t stride;
  Layer layer; /* for diagnose_layer */
} AverageArgs;

PORTABLE void diagnose_momentum(const AverageArgs *a, int64_t node, double sum[3]) {
  const Moments m = moments_load(a->moments, a->stride, node);
  UNROLL
  for (int axis = 0; axis < 3; axis++) sum[axis] += (double)m.momentum[axis];
}

/* For each voxel of the layer: sums the density, and counts the nodes. */
PORTABLE void diagnose_layer(const AverageArgs *a, int64_t index, double sum[2]) {
  const Voxel v = layer_voxel(&a->layer, index, 0);
  if (!grid_has_node(&a->layer.grid, v)) return;
  sum[0] += (double)((const real *)a->moments)[grid_rank(&a->layer.grid, v)];
  sum[1] += 1;
}
