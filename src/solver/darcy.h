/* Solves the Darcy network for pressure: conjugate gradients, preconditioned by an aggregation multigrid
 * cycle. */
#pragma once

#include "src/lattice/coarsen.h"

/* All arrays are on the back end, with one entry a piece. */
typedef struct {
  double *source;   /* for the caller to fill with the inflow to each piece; a solve uses it up */
  double *pressure; /* the answer */
  Pool pool;
  int depth;
  Tier tiers[LEVEL_LIMIT]; /* the last has no edges: each of its points is a whole cluster */
  double *direction, *outflow;
  double *cluster_sizes; /* only where clusters float, with no face to fix their pressure */
  int iterations;        /* of the last solve */
} Darcy;

/* The network is borrowed. */
Status darcy_build(const Network *network, bool floating, Darcy *darcy, Error *err);
void darcy_release(Darcy *darcy);

/* Stops when the error, in the norm of the dissipated power, is about `tolerance` times the answer. Returns
 * the sum of source times pressure. */
double darcy_solve(Darcy *darcy, double tolerance);
