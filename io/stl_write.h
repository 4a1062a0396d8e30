/* Writes binary STL a batch of triangles at a time. The file appears whole or not at all. */
#pragma once

#include <stdio.h>

#include "io/atomic_file.h"
#include "io/stl.h"

typedef struct {
  AtomicFile atomic;
  FILE *file;
  int64_t count; /* triangles so far */
} StlWriter;

/* `comment` is cut to fit the header. On success the caller must call stl_write_finish. */
Status stl_write_begin(StlWriter *writer, const char *path, const char *comment, Error *err);

Status stl_write_triangles(StlWriter *writer, const Triangle *triangles, int64_t count, Error *err);

/* If `written` is STATUS_OK, completes the file; otherwise removes it and returns `written`. */
Status stl_write_finish(StlWriter *writer, Status written, Error *err);
