#include "io/png_write.h"

#include <errno.h>
#include <png.h>

#include "io/atomic_file.h"

Status png_write_rgb(const char *path, int width, int height, const uint8_t *rgb, Error *err) {
  AtomicFile atomic;
  TRY(atomic_file_begin(&atomic, path, err));
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)width,
                     .height = (png_uint_32)height,
                     .format = PNG_FORMAT_RGB};
  errno = 0;
  const int written = png_image_write_to_file(&image, atomic.temporary, 0, rgb, 0, NULL);
  return atomic_file_finish(&atomic, written ? STATUS_OK : write_error(path, errno, err), err);
}
