#include "geometry/scan/mask_tiff.h"

#include <string.h>

#include "io/tiff_write.h"

static void fill_page(const void *context, int64_t z, uint8_t *page) {
  const Mask *mask = context;
  const int64_t width = mask->size[0];
  memset(page, 255, (size_t)(width * mask->size[1]));
  for (int64_t y = 0; y < mask->size[1]; y++) {
    const uint64_t *row = mask_row(mask, y, z);
    for (int64_t begin = 0, end = 0; (begin = mask_row_find(mask, row, end, true)) < width;) {
      end = mask_row_find(mask, row, begin, false);
      memset(page + y * width + begin, 0, (size_t)(end - begin));
    }
  }
}

Status mask_write_tiff(const Mask *mask, double voxel_m, const char *path, Error *err) {
  return tiff_write_stack(path, mask->size, voxel_m, fill_page, mask, err);
}
