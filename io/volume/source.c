#include "io/volume/source.h"

#include <math.h>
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

Calibration calibration_line(double offset, double slope) {
  if (offset == 0 && slope == 1) return (Calibration){.kind = CALIBRATION_NONE};
  if (!isfinite(offset) || !isnormal(slope)) return (Calibration){.kind = CALIBRATION_CURVE};
  return (Calibration){CALIBRATION_LINEAR, offset, slope};
}
