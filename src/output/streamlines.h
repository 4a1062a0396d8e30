/* The lines that the flow follows from the inlet to the outlet. */
#pragma once

#include "src/output/particle.h"

typedef struct {
  const Field *field;
  int count;           /* 0 if nothing flows */
  Particle *particles; /* as they ended */
  Track *tracks;
  double pore_volume_s; /* the time in which the flow delivers the volume of the sample's connected pores */
} Streamlines;

/* The same field always gives the same lines. The caller calls streamlines_release, after a failure too.
 * Collective; only the leader is left with the tracks. */
Status streamlines_trace(const Field *field, int count, Streamlines *lines, Progress progress, Error *err);
void streamlines_release(Streamlines *lines);
