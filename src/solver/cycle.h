/* One accelerated cycle: plain steps as a smoother, a pressure correction from the Darcy network, and
 * Anderson mixing. Its fixed point is that of plain stepping. */
#pragma once

#include "src/solver/anderson.h"
#include "src/solver/darcy.h"
#include "src/solver/monitor.h"
#include "src/solver/tuning.h"

/* The part that depends on the geometry alone. */
typedef struct {
  Network network;
  Darcy darcy;
  Tuning tuning; /* as first chosen */
} CoarseSolver;

/* Builds the network and its solver, and leaves the tuning to the caller, who calls coarse_release, after a
 * failure too. */
Status coarse_connect(const Lattice *lattice, double reach, CoarseSolver *coarse, Error *err);

/* The same for creeping flow, with its tuning. A `viscosity` of 0 is chosen to suit the sample. Leaves in
 * darcy.pressure the network's answer to a unit force. */
Status coarse_build(const Lattice *lattice, double viscosity, CoarseSolver *coarse, Error *err);
void coarse_release(CoarseSolver *coarse);

/* Solves for the answer to a unit force again. Returns the mean mobility of the sample as a whole. */
double coarse_drive(CoarseSolver *coarse, const Lattice *lattice);

/* The last three steps of a cycle are recorded. */
enum { CYCLE_RECORDED_STEPS = 3 };

typedef struct {
  double totals[CYCLE_RECORDED_STEPS][TOTAL_COUNT];
} CycleTotals;

/* Takes what is left of the flow's steps `cycle`, or fewer if interrupted, and leaves in darcy.source the
 * mass that each piece gains in a step, as a mean over the last `span`. Unless `planes` is NULL, it receives
 * the flow through each plane in the last step but one, and after those the same for the last step. */
CycleTotals cycle_smooth(Flow *flow, CoarseSolver *coarse, Range cycle, int span, double *planes,
                         const Monitor *monitor);

/* Corrects and mixes. Returns the norm of the cycle's residual. */
double cycle_correct(const Flow *flow, CoarseSolver *coarse, Anderson *anderson, const Tuning *tuning);
