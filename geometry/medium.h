/* A porous medium: what a scan, a mesh or a generator gives, and all that a lattice is made from. */
#pragma once

#include "geometry/mask.h"
#include "geometry/shape.h"

typedef struct {
  Mask *pore;  /* this rank's slab */
  Shape shape; /* what lies between the voxel centres; with none, the walls are the voxel faces */
  double voxel_m;
  double corner_m[3]; /* of the first voxel, in the frame of the whole file */
} Medium;

void medium_release(Medium *medium);

/* The same medium about another mask of its grid, such as the pores that carry flow. It only borrows. */
static inline Medium medium_with(const Medium *medium, const Mask *pore) {
  Medium other = *medium;
  other.pore = (Mask *)pore;
  other.shape.release = NULL;
  return other;
}

/* These are collective, and leave *to alone on failure. It may be `from`; if not, it has a new mask and
 * borrows the shape. Only a medium with no shape can be refined, and a factor of 1 copies. Extruding repeats
 * the first slice. */
Status medium_crop(const Medium *from, Box box, Medium *to, Error *err);
Status medium_refine(const Medium *from, int factor, Medium *to, Error *err);
Status medium_extrude(const Medium *from, int64_t slices, Medium *to, Error *err);
