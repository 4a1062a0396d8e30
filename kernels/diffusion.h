/* Steady diffusion in the pore space, by finite differences across voxel faces.
 *
 * The unknown is the concentration's departure from a fall of 1 a voxel along the axis. The residual is what
 * each node gains in unit time. All arrays hold one value a node. They are in double precision, since what
 * passes a tight sample is a small difference of large sums. */
#pragma once

#include "kernels/layer.h"
#include "kernels/table.h"

typedef struct {
  Grid grid;
  int axis;
  double *residual;
} DriveArgs;

/* For each word of the grid: the residual under the linear fall alone. The sum is the volume integral of the
 * flux that it moves. */
PORTABLE void diffusion_drive(const DriveArgs *a, int64_t word, double sum[1]) {
  const Voxel start = grid_word_start(&a->grid, word);
  int64_t node = a->grid.before[word];
  for (uint64_t bits = a->grid.bits[word]; bits; bits &= bits - 1, node++) {
    Voxel v = start;
    v.x[0] += lowest_bit(bits);
    const int in = link_is_open(&a->grid, v, 2 * a->axis + 1),
              out = link_is_open(&a->grid, v, 2 * a->axis + 2);
    a->residual[node] = in - out;
    sum[0] += (in + out) / 2.0;
  }
}

/* Adds `scale` times `change` to the concentration. Where the change is the residual, this is a step of the
 * heat equation, and the scale is its length. */
typedef struct {
  Table table;
  const double *change; /* with its ghosts */
  double scale;
  double *concentration;
  const double *residual;
  double *next; /* the residual afterwards; it may be `residual`, but not `change` */
} HeatArgs;

/* The update and its residual in one pass. Links that leave the box are left to diffusion_cross. */
PORTABLE void diffusion_step(const HeatArgs *a, int64_t node) {
  const uint32_t flags = a->table.flags[node];
  const double own = a->change[node];
  double outflow = 0;
  UNROLL
  for (int i = 1; i <= AXIAL_DIRECTIONS; i++) {
    const uint32_t neighbour = table_neighbour(&a->table, node, flags, i);
    outflow += own - a->change[table_choose(flags, i, neighbour, (uint32_t)node)];
  }
  a->concentration[node] += a->scale * own;
  a->next[node] = a->residual[node] - a->scale * outflow;
}

typedef struct {
  HeatArgs heat;
  Layer layer;
} CrossArgs;

/* For each voxel on an open face or a cut: completes a step with the link through it. Beyond an end of fixed
 * concentration lies the negative image. */
PORTABLE void diffusion_cross(const CrossArgs *a, int64_t index) {
  const Grid *grid = &a->layer.grid;
  const Voxel v = layer_voxel(&a->layer, index, 0), image = grid_fold(grid, layer_voxel(&a->layer, index, 1));
  if (!grid_has_node(grid, v) || !grid_has_node(grid, image)) return;
  const bool negated = grid->faces[a->layer.axis] == FACE_PRESSURE && !layer_is_cut(&a->layer);
  const uint32_t node = grid_rank(grid, v);
  const double beyond = a->heat.change[grid_rank(grid, image)];
  a->heat.next[node] -= a->heat.scale * (a->heat.change[node] - (negated ? -beyond : beyond));
}

typedef struct {
  const uint32_t *piece_of;
  const double *pieces; /* one value a piece */
  double *nodes;
} SpreadArgs;

PORTABLE void diffusion_spread(const SpreadArgs *a, int64_t node) {
  a->nodes[node] = a->pieces[a->piece_of[node]];
}

/* Conjugate gradients over cycles. Only the flux is wanted, and that follows from the sums, so a direction is
 * kept only as the outflow that it causes. */
typedef struct {
  double *residual, *outflow;
  double *proposal;   /* the change of concentration that a cycle has made */
  const double *left; /* the residual that it has left */
  double turn, length;
} ConjugateArgs;

/* The products of the proposal with the residual, with its own outflow, and with the last direction's. */
PORTABLE void diffusion_products(const ConjugateArgs *a, int64_t node, double sum[3]) {
  sum[0] += a->proposal[node] * a->residual[node];
  sum[1] += a->proposal[node] * (a->residual[node] - a->left[node]);
  sum[2] += a->proposal[node] * a->outflow[node];
}

/* Also clears the proposal for the next cycle. */
PORTABLE void diffusion_advance(const ConjugateArgs *a, int64_t node) {
  a->outflow[node] = a->residual[node] - a->left[node] + a->turn * a->outflow[node];
  a->residual[node] -= a->length * a->outflow[node];
  a->proposal[node] = 0;
}
