/* What .vti and .pvti files are made of. */
#pragma once

#include "base/progress.h"
#include "io/vtk/image_data.h"

/* Slices of a window, counted from its first. The last is included, as in VTK's extents. */
typedef struct {
  int64_t first, last;
} Extent;

typedef struct {
  const Image *image;
  ImageWindow window;
  Extent slices;
  const uint8_t *lent; /* the last slice as piece_copy_slice gives it, if another rank holds it; else NULL */
} Piece;

/* The points of one slice, array after array. */
size_t piece_slice_bytes(const Piece *piece);
Status piece_copy_slice(const Piece *piece, int64_t slice, uint8_t *out, Error *err);

Status piece_write(const Piece *piece, const char *path, Progress progress, Error *err);

/* A slab's file, from its folder and its number. */
#define SLAB_NAME "%s/slab_%04d.vti"

Status piece_write_index(const Piece *whole, const Extent *slabs, int count, const char *folder,
                         const char *path, Error *err);
