#include "geometry/region/surroundings.h"

#include <math.h>

/* Of the body's share of marked points: below these, a part is flat, blank or dull. */
#define FLAT 0.03
#define BLANK 0.15
#define DULL 0.35

static void add_blank(Surroundings *around, const Sketch *sketch, int face, const Census *census) {
  around->solid += census_count(census, SOLID_MARKS) * sketch_point_area(sketch, face / 2);
  around->open += census_count(census, ANY_MARKS & ~SOLID_MARKS) * sketch_point_area(sketch, face / 2);
  around->faces |= (unsigned)(census_count(census, ANY_MARKS) > 0) << face;
}

/* Features a voxel wide change no mean. Where the body has mostly those, they count in place of the set. */
static MarkSet telling(const Census *body, MarkSet set) {
  return census_count(body, THIN_MARKS) > census_count(body, set) ? THIN_MARKS | set : set;
}

static bool is_flat(const Sketch *sketch, Box layer, int axis, const Census *body) {
  const Census own = sketch_census(sketch, layer);
  const MarkSet marks = telling(body, marks_across(axis));
  const double solid = census_share(&own, OWN_MARKS), usual = census_share(body, marks);
  return census_share(&own, marks) < FLAT * usual || (usual > 0 && (solid == 0 || solid == 1));
}

Box surroundings_peel(const Sketch *sketch) {
  Box box = sketch_box(sketch);
  for (int round = 0; round < 2; round++) {
    const Census body = sketch_census(sketch, box);
    for (int face = 0; face < 6; face++)
      while (box.end[face / 2] - box.begin[face / 2] > 1 &&
             is_flat(sketch, face_layer(box, face, 1), face / 2, &body))
        face % 2 ? box.end[face / 2]-- : box.begin[face / 2]++;
  }
  return box;
}

/* Whether the phase changes along an axis much more seldom in a part than in the body. */
static bool is_dull(const Sketch *sketch, Box part, int axis, const Census *body, double limit) {
  const Census own = sketch_census(sketch, part);
  return census_share(&own, marks_along(axis)) < limit * census_share(body, marks_along(axis));
}

/* An edge has few points, so it must be flat. */
bool surroundings_may_show(const Sketch *sketch, Box box) {
  const Census body = sketch_census(sketch, box);
  for (int face = 0; face < 6; face++)
    for (int turn = 1; turn < 3; turn++) {
      const int axis = face / 2, along = (axis + turn) % 3, other = 3 - axis - along;
      if (is_dull(sketch, face_layer(box, face, 1), along, &body, DULL)) return true;
      const Box rim = face_layer(box, face, 1 + (box.end[axis] - box.begin[axis]) / 32);
      for (int high = 0; high < 2 && turn == 1; high++)
        for (int d = 0; d < 2; d++)
          if (is_dull(sketch, face_layer(rim, 2 * other + high, 1 + (box.end[other] - box.begin[other]) / 32),
                      d ? along : other, &body, FLAT))
            return true;
    }
  return false;
}

/* The points of a face that lie beyond a bound. Beyond an end, only those well within the sides count. */
static Census census_beyond(const Sketch *sketch, const Prism *prism, int face, int bound) {
  Census census = {{0}};
  const Box layer = face_layer(sketch_box(sketch), face, 1);
  const unsigned sides = (1U << SIDE_COUNT) - 1;
  if ((face / 2 == prism->axes[2]) != (bound >= LOW_END) || sketch->count[face / 2] == 1) return census;
  FOR_POINTS(point, layer)
    if (prism_bounds_passed(prism, sketch, point, 0) >> bound & 1 &&
        !(bound >= LOW_END && prism_bounds_passed(prism, sketch, point, -SKETCH_REACH - 2) & sides))
      census.counts[sketch_at(sketch, point)]++;
  return census;
}

void surroundings_confirm(const Sketch *sketch, Box box, Prism *prism, Surroundings *around) {
  const Census body = sketch_census(sketch, box);
  const Prism fitted = *prism;
  for (int bound = 0; bound < BOUND_COUNT; bound++) {
    const MarkSet marks = telling(&body, bound < LOW_END ? prism->marks : marks_across(prism->axes[2]));
    Surroundings beyond = *around;
    const MarkSet lengthwise = bound < LOW_END ? marks_along(prism->axes[2]) : 0;
    double marked = 0, changing = 0, points = 0;
    for (int face = 0; face < 6; face++) {
      const Census census = census_beyond(sketch, &fitted, face, bound);
      marked += census_count(&census, marks), points += census_count(&census, ANY_MARKS);
      changing += census_count(&census, lengthwise);
      add_blank(&beyond, sketch, face, &census);
    }
    const double share = points / prism->points;
    if (marked < BLANK * share * census_count(&body, marks) &&
        changing <= DULL * share * census_count(&body, lengthwise))
      *around = beyond;
    else prism->reach[bound] = INFINITY;
  }
}

void surroundings_add_peeled(const Sketch *sketch, Box peeled, Surroundings *around) {
  for (int face = 0; face < 6; face++) {
    const bool is_peeled =
        face % 2 ? peeled.end[face / 2] < sketch->count[face / 2] : peeled.begin[face / 2] > 0;
    const Census census = sketch_census(sketch, face_layer(sketch_box(sketch), face, 1));
    if (is_peeled && !(around->faces >> face & 1)) add_blank(around, sketch, face, &census);
  }
}

void surroundings_spare_arrays(const Sketch *sketch, Box *box) {
  const Census body = sketch_census(sketch, *box);
  for (int axis = 0; axis < 3; axis++) {
    int64_t run = 0, thickest = 0;
    for (Box rest = *box; rest.begin[axis] < rest.end[axis]; rest.begin[axis]++) {
      if (is_flat(sketch, face_layer(rest, 2 * axis, 1), axis, &body)) run++;
      else thickest = run > thickest && rest.begin[axis] - run > box->begin[axis] ? run : thickest, run = 0;
    }
    const int64_t margins = sketch->count[axis] - box->end[axis] + box->begin[axis];
    if (thickest == 0 || margins > 2 * thickest + 2) continue;
    box->begin[axis] = 0, box->end[axis] = sketch->count[axis];
  }
}

bool surroundings_have_solid(const Sketch *sketch, Box peeled, const Prism *prism, Box box) {
  double solid = 0, points = 0;
  for (int axis = 0; axis < 3; axis++) {
    Box plane = sketch_box(sketch);
    plane.begin[axis] = (box.begin[axis] + box.end[axis]) / 2, plane.end[axis] = plane.begin[axis] + 1;
    FOR_POINTS(point, plane) {
      if (box_holds(peeled, point) && !(prism && prism_bounds_passed(prism, sketch, point, SKETCH_REACH)))
        continue;
      points++, solid += sketch_at(sketch, point) >= MARK_SOLID;
    }
  }
  return solid > 0.05 * points;
}
