#include "io/volume/source.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/grow.h"

Status volume_add_file(Volume *volume, const char *path, Error *err) {
  char **files = grow(volume->files, &volume->file_capacity, volume->file_count + 1, sizeof *files);
  if (files) volume->files = files;
  if (!files || !(files[volume->file_count] = strdup(path))) return error_memory(err, "the list of files");
  volume->file_count++;
  return STATUS_OK;
}

Status volume_check_size(const Volume *volume, const char *authority, Error *err) {
  const VolumeInfo *info = &volume->info;
  for (int axis = 0; axis < 3; axis++)
    if (info->size[axis] < 1 || info->size[axis] > SIDE_LIMIT)
      return error_set(err, STATUS_INPUT, "by %s, %s has %" PRId64 " voxels along %c; the range is 1 to %d",
                       authority, volume->files[0], info->size[axis], "xyz"[axis], SIDE_LIMIT);
  if (info->size[0] * info->size[1] * info->size[2] > INT64_MAX / 16)
    return error_set(err, STATUS_INPUT, "by %s, %s is larger than any file can be", authority,
                     volume->files[0]);
  return STATUS_OK;
}

void volume_set_spacing(VolumeInfo *info, const double spacing[3], const double edges_m[3],
                        const char *origin) {
  const bool scaled = isnormal(edges_m[0]) && isnormal(edges_m[1]);
  double *kept = scaled ? info->voxel_m : info->bare_spacing;
  const double *given = scaled ? edges_m : spacing;
  for (int axis = 0; axis < 3; axis++) kept[axis] = isnormal(given[axis]) ? fabs(given[axis]) : 0;
  if (scaled) snprintf(info->voxel_origin, sizeof info->voxel_origin, "%s", origin);
  else
    snprintf(info->voxel_remark, sizeof info->voxel_remark,
             "its header gives a spacing of %g x %g x %g with no unit", kept[0], kept[1], kept[2]);
}

void volume_set_scale(VolumeInfo *info, const double spacing[3], double unit_m, const char *origin) {
  if (spacing[0] == 1 && spacing[1] == 1)
    snprintf(info->voxel_remark, sizeof info->voxel_remark,
             "its %s gives a spacing of 1, which is what programs write when they have none", origin);
  else
    volume_set_spacing(info, spacing,
                       (double[]){spacing[0] * unit_m, spacing[1] * unit_m, spacing[2] * unit_m}, origin);
}

Calibration calibration_line(double offset, double slope) {
  if (offset == 0 && slope == 1) return (Calibration){.kind = CALIBRATION_NONE};
  if (!isfinite(offset) || !isnormal(slope)) return (Calibration){.kind = CALIBRATION_CURVE};
  return (Calibration){CALIBRATION_LINEAR, offset, slope};
}
