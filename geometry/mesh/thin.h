/* Parts of a mesh that the voxels show badly or not at all. */
#pragma once

#include "geometry/mask.h"
#include "geometry/mesh/surface.h"

/* Shares of the surface's area within the mask. */
typedef struct {
  double thin;     /* with no block of 2 x 2 x 2 inside voxels within three voxels */
  double at_faces; /* the part of that which lies within two voxels of the box's faces */
  double vanished; /* further in, and with no inside voxel at all that near */
} Thinness;

/* `inside` is set inside the surface. Its first voxel's low corner is at `origin`. */
Status thin_measure(const Surface *surface, const Mask *inside, Vector origin, double voxel,
                    Thinness *thinness, Error *err);
