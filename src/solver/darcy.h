/* Solves the Darcy network for pressure: conjugate gradients, preconditioned by an aggregation multigrid
 * cycle. */
#pragma once

#include "src/lattice/network.h"

/* Blocks double on each level, from 4 voxels to SIDE_LIMIT. */
enum { DARCY_LEVEL_LIMIT = 20 };

/* All arrays are on the back end, with one entry a piece. */
typedef struct {
  double *source;   /* for the caller to fill with the inflow to each piece; a solve uses it up */
  double *pressure; /* the answer */
  Pool pool;
  int depth;
  Level levels[DARCY_LEVEL_LIMIT]; /* the last has no edges: each of its points is a whole cluster */
  int shared; /* so many of the first levels are shared out among the ranks, and the rest held whole by each
               */
  Halo halos[DARCY_LEVEL_LIMIT];
  double *direction, *outflow;
  const uint32_t *cluster; /* only where clusters float, with no face to fix their pressure */
  const double *cluster_sizes;
} Darcy;

/* The network is borrowed. */
Status darcy_build(const Network *network, bool floating, Darcy *darcy, Error *err);
void darcy_release(Darcy *darcy);

/* Stops when the error, in the norm of the dissipated power, is about `tolerance` times the answer. Returns
 * the sum of source times pressure. */
double darcy_solve(Darcy *darcy, double tolerance);
