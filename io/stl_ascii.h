/* The text form of STL. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "io/stl.h"

/* Fills the empty list `out`, which the caller frees. */
Status stl_ascii_parse(const char *text, size_t length, const char *name, Triangles *out, Error *err);
