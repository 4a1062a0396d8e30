/* Steady diffusion in the pore space, by finite differences across voxel faces.
 *
 * The unknown is the concentration's departure from a fall of 1 a voxel along the axis. The residual is what
 * each node gains in unit time. All arrays hold one value a node. They are in double precision, since what
 * passes a tight sample is a small difference of large sums. */
#pragma once

#include "kernels/stencil.h"

/* Byte i of a node's word is the cross-section of its axial link i, in voxel faces times APERTURE_UNIT. With
 * no words, each is a whole face. */
enum { APERTURE_UNIT = 64 };

PORTABLE double diffusion_aperture(const uint64_t *apertures, int64_t node, int i) {
  return apertures ? (double)(int)(apertures[node] >> 8 * i & 255) / APERTURE_UNIT : 1;
}

typedef struct {
  Stencil stencil;
  const uint64_t *apertures;
  int axis;
  double *residual;
} DriveArgs;

/* For each node: the residual under the linear fall alone. The sum is the volume integral of the flux that it
 * moves. */
PORTABLE void diffusion_drive(const DriveArgs *a, int64_t node, double sum[1]) {
  const uint32_t open = a->stencil.flags[node] >> 2 * a->axis;
  const double in = open >> 1 & 1 ? diffusion_aperture(a->apertures, node, 2 * a->axis + 1) : 0,
               out = open >> 2 & 1 ? diffusion_aperture(a->apertures, node, 2 * a->axis + 2) : 0;
  a->residual[node] = in - out;
  sum[0] += (in + out) / 2;
}

/* Adds `scale` times `change` to the concentration. Where the change is the residual, this is a step of the
 * heat equation, and the scale is its length. */
typedef struct {
  Stencil stencil;
  const uint64_t *apertures;
  const double *change; /* with its ghosts */
  double scale;
  double *concentration;
  const double *residual;
  double *next; /* the residual afterwards; it may be `residual`, but not `change` */
} HeatArgs;

/* The update and its residual in one pass. Beyond an end of fixed concentration lies the negative image. */
PORTABLE void diffusion_step_at(const HeatArgs *a, int64_t index, bool listed) {
  const Neighbours n = stencil_neighbours(&a->stencil, index, listed);
  if (stencil_skips(n.flags, listed)) return;
  const uint32_t node = n.node[0];
  const double own = a->change[node];
  double outflow = 0;
  UNROLL
  for (int i = 1; i <= AXIAL_DIRECTIONS; i++)
    outflow += diffusion_aperture(a->apertures, node, i) *
               (own - (listed ? (double)stencil_sign(&a->stencil, n.flags, i, 0) : 1) * a->change[n.node[i]]);
  a->concentration[node] += a->scale * own;
  a->next[node] = a->residual[node] - a->scale * outflow;
}
STENCIL_KERNELS(diffusion_step, HeatArgs)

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
