/* How far a creeping-flow solve still is from its converged k. See docs/method/creeping-flow.md. */
#pragma once

#include <stdbool.h>

/* What one cycle measured, in voxels squared. */
typedef struct {
  double direct;      /* k from the flow as it stands; its error is of first order in the field's */
  double variational; /* k corrected by the residual; of second order */
  double imbalance;   /* the spread of the flow through the planes, over its mean; infinite if not measured */
} Reading;

/* The readings that must agree: the last eighth of them, within these bounds. */
enum { STOPPING_SHORTEST = 3, STOPPING_LONGEST = 16 };

/* A larger estimate is too rough to act on. */
#define STOPPING_TRUSTED 0.1

/* Zero-initialise before use. */
typedef struct {
  int count;                          /* up to where it no longer matters */
  Reading readings[STOPPING_LONGEST]; /* from the newest */
} Stopping;

void stopping_add(Stopping *stopping, Reading reading);

/* A cautious estimate of the relative error of the newest variational k, from the agreement of the last
 * readings. Infinite until there are enough. */
double stopping_drift(const Stopping *stopping);

/* The same, also allowing for the newest imbalance. */
double stopping_error(const Stopping *stopping);
