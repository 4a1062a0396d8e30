/* Reads binary and ASCII STL. Stored normals are ignored. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "io/stl.h"

/* On success every coordinate is finite, there may be no triangles, and the caller frees out->items. A file
 * that is cut short, damaged or past STL_TRIANGLE_LIMIT is refused. */
Status stl_read(const char *path, Triangles *out, Error *err);

/* The same for a file's bytes, which need no terminator. `name` is for messages. */
Status stl_parse(const void *bytes, size_t length, const char *name, Triangles *out, Error *err);
