/* Any bytes as a TIFF, a NRRD or a MetaImage file give a volume within the limits, whose slices can be read,
 * or a message. */
#include <math.h>

#include "io/volume.h"
#include "io/volume/source.h"
#include "tests/fuzz/fuzz.h"

enum { SLICE_BYTE_LIMIT = 1 << 16, SLICE_LIMIT = 4 };

static void read_slices(const Volume *volume) {
  const int64_t *size = volume->info.size;
  const size_t bytes = (size_t)(size[0] * size[1]) * scalar_bytes(volume->info.type);
  if (bytes > SLICE_BYTE_LIMIT) return;
  void *slice = malloc(bytes);
  VolumeReader *reader = NULL;
  Error err = {""};
  REQUIRE(slice && volume_reader_create(volume, &reader, &err) == STATUS_OK);
  for (int64_t z = 0; z < size[2] && z < SLICE_LIMIT; z++) {
    const Box box = {{z % 2 * size[0] / 2, z % 2 * size[1] / 3, 0}, {size[0], size[1], size[2]}};
    if (!succeeded(volume_read(reader, &box, z, slice, &err), &err)) break;
  }
  volume_reader_destroy(reader);
  free(slice);
}

/* MetaImage is known by its extension, which a file in memory lacks. */
static Status open_input(const char *path, bool meta, Volume **volume, Error *err) {
  if (!meta) return volume_open(path, &(RawLayout){.type = SCALAR_UNSTATED}, volume, NULL, err);
  REQUIRE(*volume = calloc(1, sizeof **volume));
  return metaimage_open(*volume, path, NULL, err);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  const FuzzFile file = fuzz_file(bytes, length);
  Volume *volume = NULL;
  Error err = {""};
  if (succeeded(open_input(file.path, memmem(bytes, length, "DimSize", 7), &volume, &err), &err)) {
    for (int axis = 0; axis < 3; axis++) {
      REQUIRE(volume->info.size[axis] >= 1 && volume->info.size[axis] <= SIDE_LIMIT);
      REQUIRE(isfinite(volume->info.voxel_m[axis]) && volume->info.voxel_m[axis] >= 0);
    }
    if (volume->file_count == 1 && strcmp(volume->files[0], file.path) == 0) read_slices(volume);
  }
  volume_close(volume);
  close(file.descriptor);
  return 0;
}
