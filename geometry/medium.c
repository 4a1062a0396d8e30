#include "geometry/medium.h"

#include "geometry/slabs.h"

void medium_release(Medium *medium) {
  mask_destroy(medium->pore);
  medium->pore = NULL;
  shape_release(&medium->shape);
}

static void take_mask(const Medium *from, Mask *pore, Medium *to) {
  if (to == from) mask_destroy(to->pore), to->pore = pore;
  else *to = medium_with(from, pore);
}

Status medium_crop(const Medium *from, Box box, Medium *to, Error *err) {
  Mask *pore = NULL;
  TRY(slabs_crop(from->pore, box, &pore, err));
  take_mask(from, pore, to);
  for (int axis = 0; axis < 3; axis++) {
    to->corner_m[axis] += (double)box.begin[axis] * to->voxel_m;
    to->shape.origin.at[axis] += (double)box.begin[axis];
  }
  return STATUS_OK;
}

Status medium_refine(const Medium *from, int factor, Medium *to, Error *err) {
  Mask *pore = NULL;
  TRY(mask_refine(from->pore, factor, &pore, err));
  take_mask(from, pore, to);
  to->voxel_m /= factor;
  return STATUS_OK;
}

Status medium_extrude(const Medium *from, int64_t slices, Medium *to, Error *err) {
  Mask *pore = NULL;
  TRY(mask_extrude(from->pore, slices, &pore, err));
  take_mask(from, pore, to);
  return STATUS_OK;
}
