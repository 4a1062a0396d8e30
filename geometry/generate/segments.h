/* The distance to the nearest of a periodic set of segments. Its level is the radius of spheres or struts. */
#pragma once

#include "geometry/generate/level_field.h"

/* Makes `field` a distance field of `count` segments, which the caller then fills in. */
Status segments_create(LevelField *field, Vector period, int64_t count, Error *err);

/* Sets the radius that gives the porosity, whatever the voxel size. */
Status segments_fit_radius(LevelField *field, double porosity, Error *err);

/* Cuts the distance off as early as sampling on `grid` allows. Call it once the radius is set. */
void segments_limit(LevelField *field, const Sampling *grid);

/* 1 over a segment's squared length, or 0 for a point. */
static inline double segment_inverse_square(Vector along) {
  const double square = vector_dot(along, along);
  return square > 0 ? 1 / square : 0;
}

/* From a point to the segment that runs from the origin to `along`. */
static inline double segment_distance_squared(Vector point, Vector along, double inverse_square) {
  const double t = vector_dot(point, along) * inverse_square;
  const Vector gap = vector_step(point, t < 0 ? 0 : t > 1 ? -1 : -t, along);
  return vector_dot(gap, gap);
}
