/* What a steady creeping flow tells beyond its permeability. See docs/method/accuracy.md. */
#pragma once

#include "src/solver/stokes.h"

/* Means over the whole box, for a unit gradient along the axis and unit viscosity and voxel. */
typedef struct {
  double velocity[3];
  double gradient[3]; /* the fall of pressure along each axis */
} VolumeAverages;

/* From a sweep of SWEEP_FIELD. The velocity along the axis is made exactly `permeability`. */
VolumeAverages diagnose_averages(Layout layout, const void *moments, double permeability);

typedef struct {
  double error;  /* an estimate of k / limit - 1, where the limit is that of ever smaller voxels */
  int order;     /* the power of the voxel size with which it falls */
  double throat; /* the width in voxels of the pores that resist the flow */
} GridEstimate;

#define NO_GRID_ESTIMATE ((GridEstimate){NAN, 1, NAN})

GridEstimate diagnose_grid(Stokes *stokes);
