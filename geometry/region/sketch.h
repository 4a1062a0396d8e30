/* A lattice of points spread over a volume, which tells where pore and solid take turns. They do so along
 * every axis in porous material, but along none in air, and not along the length of a sleeve. */
#pragma once

#include "geometry/mask.h"

/* Bit a of a point's marks is set if the phase changes along axis a, within SKETCH_REACH voxels either way.
 * That and MARK_SOLID are of a mean of 3 x 3 voxels, and MARK_OWN is set if the point's own voxel is solid.
 */
enum { MARK_OWN = 8, MARK_SOLID = 16, MARK_VALUES = 32, SKETCH_REACH = 2 };

/* A voxel of a slice runs from 0 in the pores to this in the solid, so that nine add up within a byte. */
enum { SKETCH_SOLID = 28 };

/* The first and last points along each axis lie on the faces. */
typedef struct {
  int64_t size[3];  /* of the volume */
  int64_t count[3]; /* of the points */
  double aspect[3]; /* the edges of a voxel, over that along x */
  uint8_t *marks;   /* x is fastest */
  /* While it is drawn: */
  int contrast; /* between pore and solid; SKETCH_SOLID unless the drawing lowers it */
  uint8_t *below, *above, *slices;
} Sketch;

/* With at most so many points along each axis. The caller calls sketch_release, after a failure too. */
Status sketch_create(const int64_t size[3], const double aspect[3], const int64_t most[3], int threads,
                     Sketch *sketch, Error *err);
void sketch_release(Sketch *sketch);

/* For each slice that it wants, a thread fills its own sketch_slice and then calls sketch_add. */
bool sketch_wants(const Sketch *sketch, int64_t z);
uint8_t *sketch_slice(const Sketch *sketch, int thread);
void sketch_add(const Sketch *sketch, int thread, int64_t z);

/* Collective. This rank has added the slices `own`. */
Status sketch_finish(Sketch *sketch, Comm *comm, Range own, Error *err);

/* In voxels. */
static inline double sketch_step(const Sketch *sketch, int axis) {
  return sketch->count[axis] > 1 ? (double)(sketch->size[axis] - 1) / (double)(sketch->count[axis] - 1) : 1;
}

static inline int64_t sketch_voxel(const Sketch *sketch, int axis, int64_t point) {
  return (int64_t)((double)point * sketch_step(sketch, axis) + 0.5);
}

/* Between the points, in voxels along x. */
static inline double sketch_pitch(const Sketch *sketch, int axis) {
  return sketch_step(sketch, axis) * sketch->aspect[axis];
}

static inline double sketch_length(const Sketch *sketch, Box box, int axis) {
  return (double)(box.end[axis] - box.begin[axis]) * sketch_pitch(sketch, axis);
}

/* That of a point on a plane across the axis. */
static inline double sketch_point_area(const Sketch *sketch, int axis) {
  return sketch_pitch(sketch, (axis + 1) % 3) * sketch_pitch(sketch, (axis + 2) % 3);
}

static inline uint8_t sketch_at(const Sketch *sketch, const int64_t point[3]) {
  return sketch->marks[(point[2] * sketch->count[1] + point[1]) * sketch->count[0] + point[0]];
}

static inline Box sketch_box(const Sketch *sketch) {
  return (Box){{0, 0, 0}, {sketch->count[0], sketch->count[1], sketch->count[2]}};
}

/* The box's points within `depth` of a face, which is 2 axis + high. */
Box face_layer(Box box, int face, int64_t depth);

#define FOR_POINTS(point, box)                                                             \
  for (int64_t point[3] = {0, 0, (box).begin[2]}; (point)[2] < (box).end[2]; (point)[2]++) \
    for ((point)[1] = (box).begin[1]; (point)[1] < (box).end[1]; (point)[1]++)             \
      for ((point)[0] = (box).begin[0]; (point)[0] < (box).end[0]; (point)[0]++)

/* A set of values of the marks: bit m stands for the value m. */
typedef uint32_t MarkSet;

static const MarkSet ANY_MARKS = 0xFFFFFFFF, OWN_MARKS = 0xFF00FF00, SOLID_MARKS = 0xFFFF0000;

/* Those of a point whose own voxel differs from most of its neighbours. */
static const MarkSet THIN_MARKS = 0x00FFFF00;

static inline MarkSet marks_along(int axis) {
  return axis == 0 ? 0xAAAAAAAA : (axis == 1 ? 0xCCCCCCCC : 0xF0F0F0F0);
}

static inline MarkSet marks_across(int axis) {
  return marks_along((axis + 1) % 3) | marks_along((axis + 2) % 3);
}

/* How many points have each value. */
typedef struct {
  double counts[MARK_VALUES];
} Census;

Census sketch_census(const Sketch *sketch, Box box);
double census_count(const Census *census, MarkSet set);

/* 0 if there are no points. */
double census_share(const Census *census, MarkSet set);

/* How often the phase changes on a line through the box along an axis, on average. */
double sketch_changes(const Sketch *sketch, Box box, int axis);

/* The length of a pore with its grain, along the axis on which that is shortest. */
double sketch_spacing(const Sketch *sketch, Box box);

/* Whether the whole volume repeats along an axis, as several periodic cells do. */
bool sketch_repeats(const Sketch *sketch, int axis);
