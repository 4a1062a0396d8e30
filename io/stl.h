/* The triangles of an STL file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* The most triangles in a file that is read or written. Their corners can then be numbered in 31 bits. */
enum { STL_TRIANGLE_LIMIT = 500000000 };

/* A binary file is a comment, a count, and for each triangle a normal, three corners and two spare bytes. */
enum { STL_COMMENT_BYTES = 80, STL_HEADER_BYTES = 84, STL_NORMAL_BYTES = 12, STL_RECORD_BYTES = 50 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary STL is copied as it lies in memory");

/* Corners run anticlockwise as seen from outside. */
typedef struct {
  float corner[3][3];
} Triangle;

/* Zero-initialised, it is an empty list. */
typedef struct {
  int64_t count, capacity;
  Triangle *items; /* released with free */
} Triangles;

/* Takes a surface batch by batch, so that the whole need not be held. */
typedef struct {
  Status (*take)(void *context, const Triangles *triangles, Error *err);
  void *context;
} TriangleSink;

/* False if memory runs out. */
bool triangles_append(Triangles *list, const Triangle *triangle);

/* True if two corners coincide, so that the triangle bounds nothing. */
bool triangle_is_collapsed(const Triangle *triangle);

/* The normal whose length is the triangle's area. */
void triangle_area_normal(const Triangle *triangle, double normal[3]);

static inline bool corners_equal(const float a[3], const float b[3]) {
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}
