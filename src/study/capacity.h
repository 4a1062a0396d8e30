/* Whether a run fits in memory, asked before anything large is taken. */
#pragma once

#include "kernels/backend.h"
#include "src/study/sample.h"

typedef struct {
  const Sample *sample;
  double solver_bytes; /* on the back end */
  double field_bytes;  /* on the host while the solver still holds its memory; 0 if no field is wanted */
  double output_bytes; /* on the host afterwards */
  double buffer_share; /* of all that, for buffers, which a crop narrows but does not shorten */
  int axis;            /* along which they lie */
} MemoryDemand;

/* What a solve on this rank's nodes takes on the back end, without a margin or interpolated walls. */
double capacity_solver_bytes(const Sample *sample, double nodes, double voxels, Precision precision);

/* Adds a margin, and the sample's interpolated walls. Fails with a message that says what would fit. */
Status capacity_check(Backend *backend, MemoryDemand demand, Error *err);
