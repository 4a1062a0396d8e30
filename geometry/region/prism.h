/* The outline of a porous body: a cylinder or a block, which may lean, be turned and have slanting ends. */
#pragma once

#include "geometry/region/sketch.h"

/* Its length runs along w, and u and v lie across it. The first four are a block's, and a cylinder has only
 * the first of those. */
enum { SIDE_COUNT = 4, LOW_END = SIDE_COUNT, HIGH_END, BOUND_COUNT };

/* Lengths are in voxels along x, from the sketch's first point. A bound at infinity is none. */
typedef struct {
  int axes[3]; /* u, v and w */
  bool is_round;
  MarkSet marks; /* those that its material has and its surroundings lack */
  double centre[3], half[3];
  double turn;               /* of a block about w, in radians */
  double lean[2];            /* how far its axis has moved in u and v, half[2] along w */
  double reach[BOUND_COUNT]; /* from the centre to each bound */
  double slants[2][2];       /* what each end adds to its reach, half[0] along u and half[1] along v */
  double kept, points;       /* the share of the marked points that it holds, and how many in all */
} Prism;

/* The prism along an axis that best parts the marked points of the box from the rest. */
Status prism_fit(const Sketch *sketch, Box box, int axis, Prism *prism, Error *err);

/* Bit b is set if the point lies over `margin` beyond bound b. */
unsigned prism_bounds_passed(const Prism *prism, const Sketch *sketch, const int64_t point[3], double margin);

/* The stretch of u that lies within the sides, at this v and w and with each reach less `margin`. It is empty
 * if span[1] < span[0]. */
void prism_span(const Prism *prism, double v, double w, double margin, double span[2]);
