#include "src/output/mask_tiff.h"

#include <string.h>

#include "io/tiff_write.h"

static void fill_slice(const void *context, int64_t z, uint8_t *slice) {
  const Mask *mask = context;
  const int64_t width = mask->size[0];
  memset(slice, 255, (size_t)(width * mask->size[1]));
  for (int64_t y = 0; y < mask->size[1]; y++) {
    const uint64_t *row = mask_row(mask, y, z);
    for (Range run = {0, 0}; mask_next_run(mask, row, true, &run);)
      memset(slice + y * width + run.begin, 0, (size_t)range_length(run));
  }
}

Status mask_write_tiff(const Mask *mask, double voxel_m, const char *path, Error *err) {
  return tiff_write_stack(path, mask->size, voxel_m, fill_slice, mask, err);
}
