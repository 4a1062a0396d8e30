/* The shape of the pores that control a creeping flow. Each node counts by the power that is lost beside its
 * walls. */
#pragma once

#include "src/solver/moments.h"

typedef struct {
  double throat;     /* the median width of the pores, in voxels */
  double openness;   /* the mean of levels_openness; 0 unless the sample is a scan */
  double sharpness;  /* the mean of what levels_openness has above that of a blunt edge */
  double thin_share; /* of the walls of which levels_are_thin holds */
  double slip; /* what walls add to the k of a slit for not lying half-way, over the odd share of its loss */
} WallShape;

/* `weights` is an array on the back end. No pore counts as wider than `reach`. Collective. */
Status wall_loss_measure(Layout layout, const void *weights, int reach, WallShape *shape, Error *err);
