/* The content of a DataArray element, made and compressed by all threads at once. VTK's own writer does that
 * on one thread, from a whole array. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/comm.h"
#include "base/progress.h"
#include "io/atomic_file.h"

/* Opens a file's root element, whose attributes say how the arrays are stored. */
void vtk_print_root(FILE *file, const char *type);

/* As atomic_file_close, after writes that gave `failure`: 0, or an errno value. */
Status vtk_close(AtomicFile *atomic, FILE *file, int failure, Error *err);

typedef struct {
  int64_t rows;
  size_t row_bytes;
  size_t scratch_bytes; /* that `fill` needs, in each thread */
  void (*fill)(const void *context, Range rows, void *out, void *scratch);
  const void *context;
} Rows;

/* Appends the rows to a file, in VTK's inline binary form with 64-bit headers. Returns 0, or an errno value.
 * The bytes do not depend on the number of threads. */
int vtk_write_rows(FILE *file, const Rows *rows, Progress progress);
