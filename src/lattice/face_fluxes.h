/* The flow through each face between two fluid voxels, in the units of a field's values. */
#pragma once

#include "kernels/grid.h"
#include "src/lattice/field.h"

/* Voxels count from the first slice of this rank's slab. */
typedef struct {
  const Field *field;
  Grid grid;
  float *low[3];   /* for each node, through its low face along each axis */
  float *outlet;   /* through the high faces of the last plane, unless the ends are periodic */
  Mask *beside[2]; /* the slice of fluid before the slab and the one after it, where another rank holds it */
  float *top;      /* through the faces to that slice after: a copy of the next rank's */
} Fluxes;

/* A voxel's place in a plane across an axis, in raster order. */
static inline int64_t plane_place(const Grid *grid, Voxel v, int axis) {
  return v.x[axis == 0 ? 1 : 0] + (int64_t)grid->size[axis == 0 ? 1 : 0] * v.x[axis == 2 ? 1 : 2];
}

/* Of a voxel within the slab. */
static inline bool fluxes_has_node(const Fluxes *fluxes, Voxel v) {
  return fluxes->grid.bits[grid_word(&fluxes->grid, v)] >> (v.x[0] & 63) & 1;
}

/* Where the flux through a high face of a node is kept; NULL at a wall. */
static inline float *fluxes_high(const Fluxes *fluxes, Voxel v, int axis) {
  const Grid *grid = &fluxes->grid;
  if (++v.x[axis] == grid->size[axis]) {
    if (axis == 2 && fluxes->beside[1])
      return mask_get(fluxes->beside[1], v.x[0], v.x[1], 0) ? fluxes->top + plane_place(grid, v, 2) : NULL;
    if (grid->faces[axis] != FACE_PERIODIC)
      return axis == fluxes->field->faces.axis ? fluxes->outlet + plane_place(grid, v, axis) : NULL;
    v.x[axis] = 0;
  }
  return fluxes_has_node(fluxes, v) ? fluxes->low[axis] + grid_rank(grid, v) : NULL;
}
