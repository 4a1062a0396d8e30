/* The triangles of an STL file. */
#ifndef PERMEA_IO_STL_H
#define PERMEA_IO_STL_H

#include <stdint.h>

/* The most triangles in a file that is read or written. Their corners can then be numbered in 31 bits. */
enum { STL_TRIANGLE_LIMIT = 500000000 };

/* A binary file is a comment, a count, and for each triangle a normal, three corners and two spare bytes. */
enum { STL_COMMENT_BYTES = 80, STL_HEADER_BYTES = 84, STL_NORMAL_BYTES = 12, STL_RECORD_BYTES = 50 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary STL is copied as it lies in memory");

/* Corners run anticlockwise as seen from outside. */
typedef struct {
  float corner[3][3];
} Triangle;

typedef struct {
  int64_t count;
  Triangle *items; /* released with free */
} Triangles;

#endif
