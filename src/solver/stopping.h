/* How far a creeping-flow solve still is from its converged permeability. See docs/method.md. */
#ifndef PERMEA_SOLVER_STOPPING_H
#define PERMEA_SOLVER_STOPPING_H

#include <stdbool.h>

/* What one cycle measured, in voxels squared. */
typedef struct {
  double direct;      /* k from the flow as it stands; its error is of first order in the field's */
  double variational; /* k corrected by the residual; of second order */
  double imbalance;   /* the spread of the flow through the planes, over its mean; infinite if not measured */
} Reading;

enum { STOPPING_WINDOW = 3 };

/* Zero-initialise before use. */
typedef struct {
  int count;
  Reading readings[STOPPING_WINDOW]; /* from the newest */
} Stopping;

void stopping_add(Stopping *stopping, Reading reading);

/* A cautious estimate of the relative error of the newest variational k, from the agreement of the last
 * readings. Infinite until there are enough. */
double stopping_drift(const Stopping *stopping);

/* The same, also allowing for the newest imbalance. */
double stopping_error(const Stopping *stopping);

#endif
