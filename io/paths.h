/* Questions about file names. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "base/error.h"

/* Whether the name ends in `extension`, such as ".tif", in either case. */
bool has_extension(const char *path, const char *extension);

static inline bool has_tiff_extension(const char *path) {
  return has_extension(path, ".tif") || has_extension(path, ".tiff");
}

/* Whether both names lead to one existing file. */
bool same_file(const char *path, const char *other);

/* The path that `name` means where the file `origin` holds it: a relative one counts from that file's folder,
 * ~/ from the user's, and backslashes part folders, as on Windows, unless a file has just that name. */
Status path_from(const char *origin, const char *name, char path[PATH_MAX], Error *err);

/* The text as one word of a shell's command line, in quotes only if it needs them. For g_free. */
char *shell_word(const char *text);

/* The error for a failed open or read of `path`, from an errno value. */
Status read_error(const char *path, int code, Error *err);

/* The error for a failed write to `path`, from an errno value: a wrong place is the user's to change, while
 * a full disk is the machine's failure. */
Status write_error(const char *path, int code, Error *err);
