/* A solved flow, as the start of a solve with voxels half as large. */
#pragma once

#include "src/solver/moments.h"

/* It only borrows. Its slabs need not match those of the fine lattice. */
typedef struct {
  const Mask *fluid;
  const float *field; /* as creeping_solve gives it for those nodes */
} Guess;

/* Overwrites the moments of a creeping flow wherever the guess reaches. Collective. */
Status guess_apply(const Guess *guess, Layout layout, void *moments, Error *err);
