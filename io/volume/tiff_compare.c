#include "io/volume/tiff_compare.h"

#include <math.h>

#include "base/units.h"
#include "io/volume/slice_compare.h"
#include "io/volume/tiff_metadata.h"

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
    return slice_refuse(volume, z, difference, err);
  }
  const Calibration *a = &own.calibration, *b = &first->calibration;
  if (metadata.dialect == DIALECT_IMAGEJ &&
      (a->kind != b->kind || a->offset != b->offset || a->slope != b->slope))
    return slice_refuse(volume, z, "has another grey calibration than the first", err);
  return STATUS_OK;
}

Status tiff_check_format(const Volume *volume, const TiffFormat *format, int64_t z, Error *err) {
  return slice_check(volume, format->width, format->height, format->stored, format->look, z, err);
}
