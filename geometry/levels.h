/* The surface of a scan, as a level at each voxel's centre. It is negative in the solid, and is interpolated
 * between the centres. */
#pragma once

#include "geometry/byte_volume.h"
#include "geometry/shape.h"

/* A byte of b stands for a level of (b + 1/2) / LEVEL_UNIT, so no centre lies on the surface. */
enum { LEVEL_UNIT = 256, LEVEL_WINDOWS = 3 };

struct Levels {
  ByteVolume bytes;
  Vector scale;                      /* the levels' voxels in one voxel of the mask */
  ByteSlices windows[LEVEL_WINDOWS]; /* of other ranks */
  double offset;                     /* what a threshold has added to each level */
};

/* Collective, as are all that take an Error. Makes *shape from the bytes, which it takes over even on
 * failure. They span the same box as a mask of `size`. With fewer than `least_slices` a rank, every rank gets
 * them all.
 */
Status levels_take(ByteVolume *bytes, const int64_t size[3], int64_t least_slices, Shape *shape, Error *err);

/* Lets this rank ask a shape about the `slices` of a box of `count`, and two voxels beyond them. It does
 * nothing to a shape with no levels. */
Status levels_fetch(const Shape *shape, Range slices, int64_t count, Error *err);

/* The share of pore about a point on the wall, less a half. It is 0 on a flat wall, above 0 where the solid
 * is convex or thin, and below 0 where the pore is. The shape has levels. */
double levels_openness(const Shape *shape, Vector point);

/* Whether the solid behind a point on the wall is too thin to reach its own level. The shape has levels. */
bool levels_are_thin(const Shape *shape, Vector point);

/* The shape's levels, if they are all that it is and their voxels are the mask's; otherwise NULL. */
const Levels *levels_on_grid(const Shape *shape);

static inline const int8_t *levels_row(const Levels *levels, int64_t y, int64_t z) {
  return byte_volume_row(&levels->bytes, levels->windows, LEVEL_WINDOWS, y, z);
}

/* Sets each voxel of a mask by the level at its centre. */
Status levels_fill_mask(const Shape *shape, Mask *pore, Error *err);

/* The same where the mask has the bytes' own size and slab. */
void levels_sign(const ByteVolume *bytes, Mask *pore);

/* The reverse: gives each byte the sign that the mask asks for. One that has to change is put just past the
 * surface or, with `reflects`, as far past it as it was before it. */
void levels_hold(ByteVolume *bytes, const Mask *pore, bool reflects);

/* Moves the surface until the pores have this many voxels, or as nearly as can be. Only the voxels of
 * `inside` count, which is one slice and may be NULL. Returns what was taken off each level. */
double levels_match(ByteVolume *bytes, const Mask *inside, double pores);
