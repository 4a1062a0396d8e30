/* Closes a surface's openings with new triangles. */
#pragma once

#include "geometry/mesh/orient.h"

typedef struct {
  int64_t cracks; /* with next to no area */
  int64_t cuts;   /* on the faces of the box */
  int64_t holes;  /* the rest */
  double hole_area;
} HoleCounts;

/* Afterwards every side is cancelled by another. Sets the surface's cut_faces and wrapped. Reorders `border`.
 */
Status holes_close(Surface *surface, Border *border, HoleCounts *openings, Error *err);
