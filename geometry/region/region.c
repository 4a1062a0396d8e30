/* Flat layers of one phase are peeled off the faces first. If the rim of what is left is still unlike the
 * rest, a prism is fitted. Nothing is cut unless the body has several pores across, and what would go is too
 * large a blank to be one of them. */
#include "geometry/region/region.h"

#include <omp.h>

#include "base/order.h"
#include "geometry/region/plug.h"

/* The points of a first look, which settles most samples, and of a close one. */
static const int64_t GLANCE[3] = {128, 128, 24}, CLOSE[3] = {256, 256, 256};

/* A side of fewer voxels has too few points to tell a body from its surroundings. */
enum { LEAST_SIDE = 12 };

/* A circle that takes less off the box's section may only have cut the corners of a regular array. */
#define LEAST_CORNERS 0.08

/* The shares of the marked points that a prism holds if it is certainly, and at all, the body's outline. */
#define GOOD_FIT 0.96
#define POOR_FIT 0.8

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

static bool cuts_a_thin_side(const Sketch *sketch, Box box) {
  for (int axis = 0; axis < 3; axis++)
    if (sketch->size[axis] < LEAST_SIDE && box.end[axis] - box.begin[axis] < sketch->count[axis]) return true;
  return false;
}

static Status find(const Sketch *sketch, double blur, Region *region, Error *err) {
  const Box whole = sketch_box(sketch), peeled = surroundings_peel(sketch);
  const Inscribed plain = {peeled, peeled, .is_whole = true};
  Inscribed found = plain;
  Surroundings around = {0};
  Prism prism = {.kept = 1};
  if (surroundings_may_show(sketch, within_cuts(sketch, peeled))) {
    TRY(fit_best(sketch, whole, &prism, err));
    surroundings_confirm(sketch, peeled, &prism, &around);
  }
  const bool is_fitted = around.faces;
  if (is_fitted) inscribe(sketch, peeled, &prism, blur, &found);
  surroundings_add_peeled(sketch, peeled, &around);
  if (found.is_round && found.corners < LEAST_CORNERS) found = plain;
  if (cuts_a_thin_side(sketch, found.box)) return STATUS_OK;
  if (!found.is_whole || (is_fitted && prism.kept < POOR_FIT)) {
    if (plug_is_certain(sketch, &plain, &(Surroundings){around.open, 0, around.faces}))
      *region =
          (Region){REGION_UNCLEAR, in_voxels(sketch, richest_part(sketch, peeled), 0), .has_space = true};
    return STATUS_OK;
  }
  if (!found.is_round) surroundings_spare_arrays(sketch, &found.box), found.bounds = found.box;
  if ((found.is_round || memcmp(&found.box, &whole, sizeof whole) != 0) &&
      plug_is_certain(sketch, &found, &around))
    *region = (Region){found.is_round ? REGION_ROUND : REGION_BLOCK, in_voxels(sketch, found.box, blur),
                       found.core, around.open > 0,
                       surroundings_have_solid(sketch, peeled, is_fitted ? &prism : NULL, found.box)};
  else if (plug_is_possible(sketch, &found, &around))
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
  if (!is_missed && !surroundings_may_show(sketch, sketch_box(sketch))) return STATUS_OK;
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
