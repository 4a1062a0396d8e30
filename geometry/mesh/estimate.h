/* The pore space of a mesh on fine voxels, from a coarse grid. */
#pragma once

#include "geometry/mesh/rays.h"
#include "geometry/preview.h"

typedef struct {
  const Surface *surface; /* repaired */
  RayGrid voxels;
  bool is_solid; /* what it encloses */
} Voxelization;

/* For a Preview whose source is a Voxelization. */
Status mesh_estimate(const void *voxelization, Faces faces, PoreEstimate *out, Error *err);
