/* A solved flow, as the start of a solve with voxels half as large. */
#pragma once

#include "src/solver/flow.h"

/* It only borrows. Its slabs need not match those of the fine lattice. */
typedef struct {
  const Mask *fluid;
  const float *field; /* as creeping_solve gives it for those nodes */
  double ratio;       /* the expected k on the fine grid, over that on this one */
} Guess;

/* Overwrites `moments` wherever the guess reaches, to suit the flow's viscosity and a unit force. Collective.
 */
Status guess_apply(const Guess *guess, const Flow *flow, void *moments, Error *err);
