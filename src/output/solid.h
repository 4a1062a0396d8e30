/* The surface of a sample's solid, for pictures. */
#pragma once

#include "base/progress.h"
#include "src/study/sample.h"

typedef struct {
  int64_t triangles;
  int bin; /* so many voxels along each axis were merged */
} SolidSurface;

/* Writes a closed surface as a .vtp file, from voxels that are merged until it has at most about `limit`
 * triangles. Unmerged, it parts the centres of solid voxels from those of pores.
 *
 * What lies outside a core is left out. So is what lies outside `duct`, unless that is NULL: a mask one voxel
 * long, set within the duct. Collective; the leader writes, and it alone counts the triangles. */
Status solid_write(const Sample *sample, const Mask *duct, int64_t limit, const char *path,
                   SolidSurface *surface, Progress progress, Error *err);
