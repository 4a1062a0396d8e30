#include "io/volume/tiff_compare.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "io/volume/tiff_metadata.h"

static Status refuse_unlike(const Volume *volume, int64_t z, const char *difference, Error *err) {
  return error_set(err, STATUS_INPUT,
                   "page %" PRId64
                   " (%s) %s; check that the pages belong to one scan, and save them all alike",
                   z, volume->files[volume->file_count > 1 ? z : 0], difference);
}

static Status check_look(const Volume *volume, TiffLook look, int64_t z, Error *err) {
  if (look.min_is_white != volume->look.min_is_white)
    return refuse_unlike(volume, z,
                         look.min_is_white
                             ? "is tagged min-is-white and the first is not, so its values may be inverted"
                             : "is not tagged min-is-white as the first is, so its values may be inverted",
                         err);
  if (look.palette != volume->look.palette)
    return refuse_unlike(volume, z,
                         "has another palette than the first, so its values may mean something else", err);
  if (look.orientation != volume->look.orientation)
    return refuse_unlike(volume, z,
                         "has another Orientation tag than the first, so it may be flipped or turned", err);
  return STATUS_OK;
}

Status tiff_check_metadata(const Volume *volume, TIFF *tiff, const TiffFormat *format, int64_t z,
                           Error *err) {
  const VolumeInfo *first = &volume->info;
  VolumeInfo own = {.type = format->type};
  TiffMetadata metadata;
  TRY(tiff_metadata(tiff, format->samples, &metadata, &own, err));
  for (int axis = 0; axis < 3; axis++) {
    const double edge_m = own.voxel_m[axis], first_m = first->voxel_m[axis];
    if (edge_m == 0 || first_m == 0 || fabs(edge_m - first_m) <= 1e-3 * first_m) continue;
    char difference[160];
    snprintf(difference, sizeof difference, "has a %s of %s along %c, but the first has %s",
             axis < 2 ? "pixel size" : "spacing", quantity_text(edge_m, DIMENSION_LENGTH).text, "xyz"[axis],
             quantity_text(first_m, DIMENSION_LENGTH).text);
    return refuse_unlike(volume, z, difference, err);
  }
  const Calibration *a = &own.calibration, *b = &first->calibration;
  if (metadata.dialect == DIALECT_IMAGEJ &&
      (a->kind != b->kind || a->offset != b->offset || a->slope != b->slope))
    return refuse_unlike(volume, z, "has another grey calibration than the first", err);
  return STATUS_OK;
}

Status tiff_check_format(const Volume *volume, const TiffFormat *format, int64_t z, Error *err) {
  const VolumeInfo *info = &volume->info;
  if (format->width == info->size[0] && format->height == info->size[1] &&
      strcmp(format->stored, info->stored) == 0)
    return check_look(volume, format->look, z, err);
  return error_set(err, STATUS_INPUT,
                   "page %" PRId64 " (%s) is %" PRId64 " x %" PRId64 " of %s, but page 0 is %" PRId64
                   " x %" PRId64 " of %s; all pages must have the same size and type",
                   z, volume->files[volume->file_count > 1 ? z : 0], format->width, format->height,
                   format->stored, info->size[0], info->size[1], info->stored);
}
