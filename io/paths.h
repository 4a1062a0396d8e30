/* Questions about file names. */
#ifndef PERMEA_IO_PATHS_H
#define PERMEA_IO_PATHS_H

#include <stdbool.h>

/* Whether the name ends in `extension`, such as ".tif", in either case. */
bool has_extension(const char *path, const char *extension);

static inline bool has_tiff_extension(const char *path) {
  return has_extension(path, ".tif") || has_extension(path, ".tiff");
}

/* Whether both names lead to one existing file. */
bool same_file(const char *path, const char *other);

#endif
