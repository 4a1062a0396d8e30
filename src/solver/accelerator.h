/* Takes any scheme to its steady state in cycles: plain steps as a smoother, a pressure correction from the
 * pore network, and Anderson mixing. The fixed point is that of plain stepping.
 *
 * It knows only density and momentum. In each cycle the scheme does three things. It takes `tuning.steps`
 * steps. It gives its moments, and the mass that its nodes gain in a step (coarse_gather). And it goes on
 * from the moments that accelerator_correct returns. */
#pragma once

#include "src/solver/anderson.h"
#include "src/solver/coarse.h"
#include "src/solver/tuning.h"

/* Zero-initialise. The owner builds `coarse` and `anderson`, and calls accelerator_release. */
typedef struct {
  CoarseSolver coarse;
  Anderson anderson;
  Tuning tuning;
  /* Since the tuning last changed. The residual is the norm of what a cycle changes. */
  double residual, first_residual, low_residual, low_error;
  int idle_cycles; /* since the residual or the error last halved */
} Accelerator;

void accelerator_release(Accelerator *accelerator);
void accelerator_tune(Accelerator *accelerator, Tuning tuning);

/* Returns fluid at rest under the pressure that the network last gave, or under none for plain steps. */
void *accelerator_seed(Accelerator *accelerator);

/* Ends a cycle that has led to the moments `reached`, which are those of a fluid with this viscosity. `error`
 * is the owner's estimate, or infinite. Returns the moments that the next cycle starts from. */
void *accelerator_correct(Accelerator *accelerator, const void *reached, double viscosity, double error);

/* Whether the last cycle has made things much worse. */
bool accelerator_is_harmful(const Accelerator *accelerator);

/* Forgets the history, and takes a more cautious tuning. Returns whether the cycles have left the flow worse
 * than they found it; it should then start again from coarse_drive and accelerator_seed. */
bool accelerator_back_off(Accelerator *accelerator);
