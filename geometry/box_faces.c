#include "geometry/box_faces.h"

#include <math.h>

#include "base/order.h"
#include "geometry/slabs.h"

Status box_faces_have_solid(const Mask *pore, int axis, bool *found, Error *err) {
  *found = true;
  for (int high = 0; high < 2; high++) {
    Mask *face = NULL;
    TRY(slabs_plane(pore, axis, high * (mask_whole_side(pore, axis) - 1), &face, err));
    *found &= mask_count(face) < mask_voxels(face);
    mask_destroy(face);
  }
  return STATUS_OK;
}

/* How far the face's pores reach from its middle along an axis, as a share of half its side. */
static double reach_along(const Mask *face, int axis) {
  const double half = (double)face->size[axis] / 2;
  double reach = -1;
  for (int64_t z = 0; z < face->size[2]; z++)
    for (int64_t y = 0; y < face->size[1]; y++)
      for (Range run = {0, 0}; mask_next_run(face, mask_row(face, y, z), true, &run);) {
        const int64_t ends[3][2] = {{run.begin, run.end - 1}, {y, y}, {z, z}};
        reach = fmax(reach, fmax(half - (double)ends[axis][0], (double)ends[axis][1] + 1 - half) - 0.5);
      }
  return reach / half;
}

static Status reach_in_plane(const Mask *pore, int across, int64_t place, int along, double *reach,
                             Error *err) {
  Mask *plane = NULL;
  TRY(slabs_plane(pore, across, place, &plane, err));
  *reach = reach_along(plane, along);
  mask_destroy(plane);
  return STATUS_OK;
}

/* A circle's chord is short on the face, and 0.87 of its diameter a quarter of the way in. */
Status box_faces_touch_round(const Mask *pore, int axis, bool *found, Error *err) {
  bool touches = false, fits = true;
  for (int side = 0; side < 4; side++) {
    const int across = (axis + 1 + side / 2) % 3;
    const int64_t width = mask_whole_side(pore, across), face = side % 2 * (width - 1),
                  inside = face + (side % 2 ? -width / 4 : width / 4);
    const double depth = 1.3 / (double)width;
    double outer = 0, inner = 0;
    TRY(reach_in_plane(pore, across, face, 3 - axis - across, &outer, err));
    TRY(reach_in_plane(pore, across, inside, 3 - axis - across, &inner, err));
    touches |= outer >= 0;
    fits &= width >= 8 && (outer < 0 || outer * outer <= depth * (2 - depth)) && inner > 0.6;
  }
  *found = touches && fits;
  return STATUS_OK;
}

static double differences(const Mask *a, const Mask *b) {
  int64_t count = 0;
  for (int64_t i = 0; i < mask_word_count(a); i++) count += __builtin_popcountll(a->words[i] ^ b->words[i]);
  return (double)count;
}

Status box_faces_match(const Mask *pore, int axis, bool *found, Error *err) {
  const int64_t last = mask_whole_side(pore, axis) - 1, places[4] = {1, 0, last, last - 1};
  Mask *planes[4] = {NULL};
  Status status = STATUS_OK;
  for (int i = 0; i < 4 && status == STATUS_OK; i++)
    status = slabs_plane(pore, axis, clamp_whole(places[i], 0, last), &planes[i], err);
  if (status == STATUS_OK) {
    const double usual = fmax(differences(planes[0], planes[1]), differences(planes[2], planes[3]));
    *found = differences(planes[1], planes[2]) <= 1.5 * usual + 3 * sqrt(usual);
  }
  for (int i = 0; i < 4; i++) mask_destroy(planes[i]);
  return status;
}
