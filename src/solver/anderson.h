/* Anderson mixing of successive cycles (Anderson 1965; Walker and Ni 2011). */
#pragma once

#include "src/solver/flow.h"

typedef struct {
  Pool pool;
  MixArgs args;   /* the caller sets `pressure`, `gain` and `momentum_weight` */
  int remembered; /* how many earlier cycles the history holds */
  double products[MIXING_DEPTH + 1][MIXING_DEPTH + 1]; /* of the residuals, from the newest */
  /* One more unknown, if it is not NULL: the caller sets it to the cycle's outcome, and gives its residual,
   * scaled to count in the same norm as the fields'. */
  double *extra, extra_residual;
  double extra_outcomes[MIXING_DEPTH + 1], extra_residuals[MIXING_DEPTH + 1];
} Anderson;

Status anderson_build(const Flow *flow, const uint32_t *piece_of, Anderson *anderson, Error *err);
void anderson_release(Anderson *anderson);

/* Empties the history. */
void anderson_forget(Anderson *anderson);

/* Ends a cycle whose last step was recorded: applies the pressure correction and mixes with the
 * earlier cycles. Returns the norm of what the cycle changed before mixing. */
double anderson_mix(Anderson *anderson, const Flow *flow);
