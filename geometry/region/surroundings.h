/* The blank parts of a sketch, which lie around the body. */
#pragma once

#include "geometry/region/prism.h"

/* What lies on the box's faces beyond the body, in square voxels. */
typedef struct {
  double open, solid;
  unsigned faces; /* bit 2 axis + high is set if the blank there was found */
} Surroundings;

/* The box that is left once flat layers of one phase are taken off its faces. */
Box surroundings_peel(const Sketch *sketch);

/* Whether any face or edge of the box has far fewer marks than the whole. */
bool surroundings_may_show(const Sketch *sketch, Box box);

/* Drops each bound beyond which the material goes on to the faces, and notes what lies beyond the others. */
void surroundings_confirm(const Sketch *sketch, Box box, Prism *prism, Surroundings *around);

/* Notes what lies on the faces that were peeled, unless a bound has. */
void surroundings_add_peeled(const Sketch *sketch, Box peeled, Surroundings *around);

/* An array of cells has flat layers within it too. A margin no thicker than those is part of it. */
void surroundings_spare_arrays(const Sketch *sketch, Box *box);

/* Judged on the three planes through the middle of `box`. The prism may be NULL. */
bool surroundings_have_solid(const Sketch *sketch, Box peeled, const Prism *prism, Box box);
