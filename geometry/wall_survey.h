/* The volume and the area that a medium's walls give, where they lie between the voxels. */
#pragma once

#include "geometry/medium.h"

typedef struct {
  double extra_pore; /* in voxels, beyond the count of those whose centres are pore */
  double area;       /* in voxel faces, without the faces of the box */
} WallSurvey;

/* The medium has a shape. A large one is judged from rows that hold about `faces` of its walls. Collective.
 */
Status wall_survey(const Medium *medium, double faces, WallSurvey *survey, Error *err);
