#include "io/volume/slice_compare.h"

#include <inttypes.h>
#include <string.h>

Status slice_refuse(const Volume *volume, int64_t z, const char *difference, Error *err) {
  return error_set(err, STATUS_INPUT,
                   "page %" PRId64
                   " (%s) %s; check that the pages belong to one scan, and save them all alike",
                   z, volume->files[volume->file_count > 1 ? z : 0], difference);
}

static Status check_look(const Volume *volume, SliceLook look, int64_t z, Error *err) {
  if (look.min_is_white != volume->look.min_is_white)
    return slice_refuse(volume, z,
                        look.min_is_white
                            ? "is tagged min-is-white and the first is not, so its values may be inverted"
                            : "is not tagged min-is-white as the first is, so its values may be inverted",
                        err);
  if (look.palette != volume->look.palette)
    return slice_refuse(volume, z,
                        "has another palette than the first, so its values may mean something else", err);
  if (look.orientation != volume->look.orientation)
    return slice_refuse(volume, z,
                        "has another Orientation tag than the first, so it may be flipped or turned", err);
  return STATUS_OK;
}

Status slice_check(const Volume *volume, int64_t width, int64_t height, const char *stored, SliceLook look,
                   int64_t z, Error *err) {
  const VolumeInfo *info = &volume->info;
  if (width == info->size[0] && height == info->size[1] && strcmp(stored, info->stored) == 0)
    return check_look(volume, look, z, err);
  return error_set(err, STATUS_INPUT,
                   "page %" PRId64 " (%s) is %" PRId64 " x %" PRId64 " of %s, but page 0 is %" PRId64
                   " x %" PRId64 " of %s; all pages must have the same size and type",
                   z, volume->files[volume->file_count > 1 ? z : 0], width, height, stored, info->size[0],
                   info->size[1], info->stored);
}
