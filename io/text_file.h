/* A small text file as people and their editors save it. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* Reads up to `capacity` bytes as they are, for a header that binary data may follow. */
Status file_read_start(const char *path, char *bytes, size_t capacity, size_t *length, Error *err);

/* Reads the whole file, without its byte order mark, and with plain spaces and line feeds for no-break spaces
 * and other line ends. Refuses one of over `limit` bytes, or one that is no 8-bit text; `form` completes
 * "save it as ...". The caller frees *text, after a failure too. */
Status text_file_read(const char *path, size_t limit, const char *form, char **text, Error *err);
