/* Plain steps of creeping flow (kernels/stokes.h), under a unit force along the lattice's axis. */
#pragma once

#include "src/solver/moments.h"

typedef struct {
  Pool pool;
  Layout layout;
  StokesArgs args;
  void *sets[2];      /* of moments, which the steps write in turn */
  void *now, *before; /* the last two steps: those sets, or what the flow was started from */
  char *messages;     /* to the neighbouring ranks, and then from them; NULL on a single rank */
} Stokes;

/* The lattice is borrowed, and stores moments. */
Status stokes_build(Layout layout, Stokes *stokes, Error *err);
void stokes_release(Stokes *stokes);

/* Sets how fast the steps spread momentum. It changes no steady flow. */
void stokes_set_viscosity(Stokes *stokes, double viscosity);

/* Goes on from these moments, as if they had stood still. They are borrowed for the next two steps. */
void stokes_start(Stokes *stokes, void *moments);

/* Collective, as is the next. */
void stokes_advance(Stokes *stokes);

/* Returns the four arrays that a sweep of this kind gives for the moments as they are. They take the place of
 * the step before, so stokes_start must come before any further step. */
void *stokes_measure(Stokes *stokes, SweepKind kind);

/* What this rank sends in a step. */
int64_t stokes_halo_bytes(const Stokes *stokes);
