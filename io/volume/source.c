#include "io/volume/source.h"

#include <string.h>
#include <strings.h>

#include "src/base/grow.h"

Status volume_add_file(Volume *volume, const char *path, Error *err) {
  char **files = grow(volume->files, &volume->file_capacity, volume->file_count + 1, sizeof *files);
  if (files) volume->files = files;
  if (!files || !(files[volume->file_count] = strdup(path))) return error_memory(err, "the list of files");
  volume->file_count++;
  return STATUS_OK;
}
