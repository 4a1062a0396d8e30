#include "io/png_write.h"

#include <errno.h>
#include <png.h>

#include "io/staged.h"

Status png_write_rgb(const char *path, int width, int height, const uint8_t *rgb, Error *err) {
  Staged staged;
  TRY(staged_begin(&staged, path, err));
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)width,
                     .height = (png_uint_32)height,
                     .format = PNG_FORMAT_RGB};
  errno = 0;
  const int written = png_image_write_to_file(&image, staged.temporary, 0, rgb, 0, NULL);
  return staged_finish(&staged, written ? STATUS_OK : write_error(path, errno, err), err);
}
