/* Flat layers of one phase are peeled off the faces first. If the rim of what is left is still unlike the
 * rest, a prism is fitted. Nothing is cut unless the body has several pores across, and what would go is too
 * large a blank to be one of them. */
#include "geometry/region/region.h"

#include <omp.h>

#include "base/order.h"
#include "geometry/region/inscribe.h"

/* The points of a first look, which settles most samples, and of a close one. */
static const int64_t GLANCE[3] = {128, 128, 24}, CLOSE[3] = {256, 256, 256};

/* Of the body's share of marked points: below these, a part is flat, blank or dull. */
#define FLAT 0.03
#define BLANK 0.15
#define DULL 0.35

/* A body's phase changes this often on a line through it, if it lies in open space and if in solid. From the
 * last on, it may be one. */
#define LEAST_CHANGES 2.8
#define LEAST_HELD_CHANGES 4
#define DOUBTFUL_CHANGES 0.7

/* Blank areas count from this many times the square of a pore with its grain. */
#define LEAST_AREA 4.5

/* A tight body has fewer changes, but so many pores. Open areas then count from this many times their square.
 */
#define LEAST_TIGHT_CHANGES 0.4
#define LEAST_PORES 15
#define LEAST_AREA_IN_PORES 60

/* A circle that takes less off the box's section may only have cut the corners of a regular array. */
#define LEAST_CORNERS 0.08

/* The shares of the marked points that a prism holds if it is certainly, and at all, the body's outline. */
#define GOOD_FIT 0.96
#define POOR_FIT 0.8

/* What lies on the box's faces beyond the body, in square voxels. */
typedef struct {
  double open, solid;
  unsigned faces; /* bit 2 axis + high is set if the blank there was found */
} Surroundings;

static Box layer_of(Box box, int face, int64_t depth) {
  const int axis = face / 2;
  if (face % 2) box.begin[axis] = clamp_whole(box.end[axis] - depth, box.begin[axis], box.end[axis]);
  else box.end[axis] = clamp_whole(box.begin[axis] + depth, box.begin[axis], box.end[axis]);
  return box;
}

static double point_area(const Sketch *sketch, int axis) {
  return sketch_pitch(sketch, (axis + 1) % 3) * sketch_pitch(sketch, (axis + 2) % 3);
}

static void add_blank(Surroundings *around, const Sketch *sketch, int face, const Census *census) {
  around->solid += census_count(census, SOLID_MARKS) * point_area(sketch, face / 2);
  around->open += census_count(census, ANY_MARKS & ~SOLID_MARKS) * point_area(sketch, face / 2);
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

static Box peel(const Sketch *sketch) {
  Box box = sketch_box(sketch);
  for (int round = 0; round < 2; round++) {
    const Census body = sketch_census(sketch, box);
    for (int face = 0; face < 6; face++)
      while (box.end[face / 2] - box.begin[face / 2] > 1 &&
             is_flat(sketch, layer_of(box, face, 1), face / 2, &body))
        face % 2 ? box.end[face / 2]-- : box.begin[face / 2]++;
  }
  return box;
}

/* Whether the phase changes along an axis much more seldom in a part than in the body. */
static bool is_dull(const Sketch *sketch, Box part, int axis, const Census *body, double limit) {
  const Census own = sketch_census(sketch, part);
  return census_share(&own, marks_along(axis)) < limit * census_share(body, marks_along(axis));
}

/* On any face, or along any edge. An edge has few points, so it must be flat. */
static bool has_dull_rim(const Sketch *sketch, Box box) {
  const Census body = sketch_census(sketch, box);
  for (int face = 0; face < 6; face++)
    for (int turn = 1; turn < 3; turn++) {
      const int axis = face / 2, along = (axis + turn) % 3, other = 3 - axis - along;
      if (is_dull(sketch, layer_of(box, face, 1), along, &body, DULL)) return true;
      const Box rim = layer_of(box, face, 1 + (box.end[axis] - box.begin[axis]) / 32);
      for (int high = 0; high < 2 && turn == 1; high++)
        for (int d = 0; d < 2; d++)
          if (is_dull(sketch, layer_of(rim, 2 * other + high, 1 + (box.end[other] - box.begin[other]) / 32),
                      d ? along : other, &body, FLAT))
            return true;
    }
  return false;
}

/* The points on a cut across x or y are means with what was cut off, and so are always duller. */
static Box within_cuts(const Sketch *sketch, Box box) {
  for (int axis = 0; axis < 2; axis++)
    if (box.end[axis] - box.begin[axis] > 2)
      box.begin[axis] += box.begin[axis] > 0, box.end[axis] -= box.end[axis] < sketch->count[axis];
  return box;
}

/* One along z is preferred, since it may be kept round. */
static Status fit_best(const Sketch *sketch, Box box, Prism *best, Error *err) {
  TRY(prism_fit(sketch, box, 2, best, err));
  const bool is_settled = best->kept >= GOOD_FIT || sketch->count[2] == 1;
  double merit = 1.05 * best->kept * best->kept / best->points;
  for (int axis = 0; axis < 2 && !is_settled; axis++) {
    Prism other;
    TRY(prism_fit(sketch, box, axis, &other, err));
    if (other.kept * other.kept / other.points > merit)
      *best = other, merit = other.kept * other.kept / other.points;
  }
  return STATUS_OK;
}

/* The points of a face that lie beyond a bound. Beyond an end, only those well within the sides count. */
static Census census_beyond(const Sketch *sketch, const Prism *prism, int face, int bound) {
  Census census = {{0}};
  const Box layer = layer_of(sketch_box(sketch), face, 1);
  const unsigned sides = (1U << SIDE_COUNT) - 1;
  if ((face / 2 == prism->axes[2]) != (bound >= LOW_END) || sketch->count[face / 2] == 1) return census;
  FOR_POINTS(point, layer)
  if (prism_bounds_passed(prism, sketch, point, 0) >> bound & 1 &&
      !(bound >= LOW_END && prism_bounds_passed(prism, sketch, point, -SKETCH_REACH - 2) & sides))
    census.counts[sketch_at(sketch, point)]++;
  return census;
}

/* Drops each bound beyond which the material goes on to the faces, and notes what lies beyond the others. */
static void confirm_bounds(const Sketch *sketch, Box box, Prism *prism, Surroundings *around) {
  const Census body = sketch_census(sketch, box);
  const Prism fitted = *prism;
  for (int bound = 0; bound < BOUND_COUNT; bound++) {
    const MarkSet marks = telling(&body, bound < LOW_END ? prism->marks : marks_across(prism->axes[2]));
    Surroundings beyond = *around;
    double marked = 0, points = 0;
    for (int face = 0; face < 6; face++) {
      const Census census = census_beyond(sketch, &fitted, face, bound);
      marked += census_count(&census, marks), points += census_count(&census, ANY_MARKS);
      add_blank(&beyond, sketch, face, &census);
    }
    if (marked < BLANK * points * census_count(&body, marks) / prism->points) *around = beyond;
    else prism->reach[bound] = INFINITY;
  }
}

/* An array of cells has flat layers within it too. A margin no thicker than those is part of it. */
static void keep_margins_of_arrays(const Sketch *sketch, Box *box) {
  const Census body = sketch_census(sketch, *box);
  for (int axis = 0; axis < 3; axis++) {
    int64_t run = 0, thickest = 0;
    for (Box rest = *box; rest.begin[axis] < rest.end[axis]; rest.begin[axis]++) {
      if (is_flat(sketch, layer_of(rest, 2 * axis, 1), axis, &body)) run++;
      else thickest = run > thickest && rest.begin[axis] - run > box->begin[axis] ? run : thickest, run = 0;
    }
    const int64_t margins = sketch->count[axis] - box->end[axis] + box->begin[axis];
    if (thickest == 0 || margins > 2 * thickest + 2) continue;
    box->begin[axis] = 0, box->end[axis] = sketch->count[axis];
  }
}

static Box middle_of(Box box) {
  for (int axis = 0; axis < 3; axis++) {
    const int64_t margin = (box.end[axis] - box.begin[axis]) / 10;
    box.begin[axis] += margin, box.end[axis] -= margin;
  }
  return box;
}

static double length_of(const Sketch *sketch, Box box, int axis) {
  return (double)(box.end[axis] - box.begin[axis]) * sketch_pitch(sketch, axis);
}

/* The mean length of the pores in the box, if they are many and small, as in a tight rock. Otherwise
 * infinity. */
static double small_pore(const Sketch *sketch, Box box) {
  const Census census = sketch_census(sketch, box);
  double pore = 0, count = INFINITY;
  for (int axis = 0; axis < 3; axis++) {
    const double changes = sketch_changes(sketch, box, axis), length = length_of(sketch, box, axis),
                 own = 2 * (1 - census_share(&census, SOLID_MARKS)) * length / changes;
    pore = fmax(pore, own);
    count = changes < LEAST_TIGHT_CHANGES
                ? 0
                : fmin(count, changes / 2 * length_of(sketch, box, (axis + 1) % 3) *
                                  length_of(sketch, box, (axis + 2) % 3) / (own * own));
  }
  return count >= LEAST_PORES ? pore : INFINITY;
}

/* Open space is left out of any body with pores across two axes. Solid must lie on both sides of a body with
 * pores across all three, or else it is the wall of a fracture, of tubes, or a tight bed. */
static bool is_surrounded(const Sketch *sketch, const Inscribed *body, const Surroundings *around) {
  const Box box = body->bounds;
  int porous = 0;
  bool is_held = false;
  double spacing = INFINITY;
  for (int axis = 0; axis < 3; axis++) {
    const double changes = sketch_changes(sketch, box, axis);
    porous += changes >= LEAST_CHANGES;
    is_held |= changes >= LEAST_HELD_CHANGES &&
               (body->is_round || (box.begin[axis] > 0 && box.end[axis] < sketch->count[axis]));
    spacing = fmin(spacing, 2 * length_of(sketch, box, axis) / changes);
  }
  const double least = sketch->count[2] > 1 ? LEAST_AREA * spacing * spacing : LEAST_AREA * spacing / 2,
               pore = small_pore(sketch, middle_of(body->box));
  if (around->open >= LEAST_AREA_IN_PORES * pore * pore) return true;
  return porous >= 2 &&
         (around->open >= least || (is_held && porous == 3 && around->open + around->solid >= least));
}

/* A thing with a few pores that stands free of the sides may be a small plug or an obstacle. */
static bool is_doubtful(const Sketch *sketch, const Inscribed *body, const Surroundings *around) {
  bool is_so = around->open > 0;
  for (int axis = 0; axis < 3; axis++)
    is_so = is_so && sketch_changes(sketch, middle_of(body->box), axis) >= DOUBTFUL_CHANGES &&
            (axis == 2 || (body->bounds.begin[axis] > SKETCH_REACH &&
                           body->bounds.end[axis] + SKETCH_REACH < sketch->count[axis]));
  return is_so && around->faces % 16 == 15;
}

/* On the three planes through the middle of the box. */
static bool has_solid_around(const Sketch *sketch, Box peeled, const Prism *prism, Box box) {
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

static Box in_voxels(const Sketch *sketch, Box box, double margin) {
  for (int axis = 0; axis < 3; axis++) {
    const int64_t spare = (int64_t)ceil(margin), first = sketch_voxel(sketch, axis, box.begin[axis]),
                  last = sketch_voxel(sketch, axis, box.end[axis] - 1);
    box.begin[axis] = clamp_whole(first + (box.begin[axis] > 0) * spare, 0, last);
    box.end[axis] =
        1 + clamp_whole(last - (box.end[axis] < sketch->count[axis]) * spare, box.begin[axis], last);
  }
  return box;
}

/* Where the body is unclear, the user is offered the part, a quarter as wide, that has the most marked
 * points. */
static Box richest_part(const Sketch *sketch, Box box) {
  Box best = box;
  double most = 0;
  FOR_POINTS(place, ((Box){{0, 0, 0}, {7, 7, 7}})) {
    Box part;
    for (int axis = 0; axis < 3; axis++) {
      const int64_t length = box.end[axis] - box.begin[axis];
      part.begin[axis] = box.begin[axis] + place[axis] * length / 8,
      part.end[axis] = part.begin[axis] + 1 + (length - 1) / 4;
    }
    const Census census = sketch_census(sketch, part);
    const double marked = census_count(&census, marks_along(0) & marks_along(1));
    if (marked > most) most = marked, best = part;
  }
  return best;
}

static void add_peeled_faces(const Sketch *sketch, Box peeled, Surroundings *around) {
  for (int face = 0; face < 6; face++) {
    const bool is_peeled =
        face % 2 ? peeled.end[face / 2] < sketch->count[face / 2] : peeled.begin[face / 2] > 0;
    const Census census = sketch_census(sketch, layer_of(sketch_box(sketch), face, 1));
    if (is_peeled && !(around->faces >> face & 1)) add_blank(around, sketch, face, &census);
  }
}

static Status find(const Sketch *sketch, double blur, Region *region, Error *err) {
  const Box whole = sketch_box(sketch), peeled = peel(sketch);
  const Inscribed plain = {peeled, peeled, .is_whole = true};
  Inscribed found = plain;
  Surroundings around = {0};
  Prism prism = {.kept = 1};
  if (has_dull_rim(sketch, within_cuts(sketch, peeled))) {
    TRY(fit_best(sketch, whole, &prism, err));
    confirm_bounds(sketch, peeled, &prism, &around);
  }
  const bool is_fitted = around.faces;
  if (is_fitted) inscribe(sketch, peeled, &prism, blur, &found);
  add_peeled_faces(sketch, peeled, &around);
  if (found.is_round && found.corners < LEAST_CORNERS) found = plain;
  if (!found.is_whole || (is_fitted && prism.kept < POOR_FIT)) {
    if (is_surrounded(sketch, &plain, &(Surroundings){around.open, 0, around.faces}))
      *region =
          (Region){REGION_UNCLEAR, in_voxels(sketch, richest_part(sketch, peeled), 0), .has_space = true};
    return STATUS_OK;
  }
  if (!found.is_round) keep_margins_of_arrays(sketch, &found.box), found.bounds = found.box;
  if ((found.is_round || memcmp(&found.box, &whole, sizeof whole) != 0) &&
      is_surrounded(sketch, &found, &around))
    *region =
        (Region){found.is_round ? REGION_ROUND : REGION_BLOCK, in_voxels(sketch, found.box, blur), found.core,
                 around.open > 0, has_solid_around(sketch, peeled, is_fitted ? &prism : NULL, found.box)};
  else if (is_doubtful(sketch, &found, &around))
    *region = (Region){REGION_UNCLEAR, in_voxels(sketch, found.box, blur), .has_space = true};
  return STATUS_OK;
}

static Status draw(const RegionSearch *search, const int64_t most[3], Sketch *sketch, Error *err) {
  sketch_release(sketch);
  TRY(sketch_create(search->size, search->aspect, most, omp_get_max_threads(), sketch, err));
  return search->draw(search->context, sketch, err);
}

static Status look(const RegionSearch *search, Sketch *sketch, Region *region, Error *err) {
  TRY(draw(search, GLANCE, sketch, err));
  const Census census = sketch_census(sketch, sketch_box(sketch));
  const bool is_missed = census_count(&census, marks_across(0) | marks_along(0)) == 0;
  if (!is_missed && !has_dull_rim(sketch, sketch_box(sketch))) return STATUS_OK;
  if (memcmp(sketch->count, search->size, sizeof sketch->count) != 0) TRY(draw(search, CLOSE, sketch, err));
  if (sketch_repeats(sketch, 0) && sketch_repeats(sketch, 1) && sketch_repeats(sketch, 2)) return STATUS_OK;
  return find(sketch, search->blur, region, err);
}

Status region_find(const RegionSearch *search, Region *region, Error *err) {
  *region = (Region){REGION_WHOLE, .box = {{0, 0, 0}, {search->size[0], search->size[1], search->size[2]}}};
  Sketch sketch = {.marks = NULL};
  const Status status = look(search, &sketch, region, err);
  sketch_release(&sketch);
  return status;
}

static Status draw_mask(const void *context, Sketch *sketch, Error *err) {
  const Mask *pore = context;
#pragma omp parallel for schedule(dynamic)
  for (int64_t z = 0; z < pore->size[2]; z++) {
    if (!sketch_wants(sketch, pore->slab.first + z)) continue;
    uint8_t *slice = sketch_slice(sketch, omp_get_thread_num());
    for (int64_t y = 0; y < pore->size[1]; y++)
      for (int64_t x = 0; x < pore->size[0]; x++) *slice++ = mask_get(pore, x, y, z) ? 0 : SKETCH_SOLID;
    sketch_add(sketch, omp_get_thread_num(), pore->slab.first + z);
  }
  return sketch_finish(sketch, pore->slab.comm, mask_slices(pore), err);
}

Status region_find_in_mask(const Mask *pore, Region *region, Error *err) {
  const RegionSearch search = {
      {pore->size[0], pore->size[1], pore->slab.slices}, {1, 1, 1}, 0, draw_mask, pore};
  return region_find(&search, region, err);
}
