/* Finds the pages among a TIFF's directories, and tells how each stores its samples. */
#pragma once

#include "io/tiff_file.h"
#include "io/volume/source.h"

/* How one directory stores its samples. */
typedef struct {
  int64_t width, height;
  uint16_t bits, samples, photometric, compression;
  bool is_signed, is_float, planar;
  int colours; /* the leading samples of a pixel, which must agree; the others are alpha */
  SliceLook look;
  ScalarType type;
  char stored[24];
} TiffFormat;

/* The error for a file that libtiff failed on. */
Status tiff_damaged(const TiffFile *file, const char *path, Error *err);

/* Call tiff_file_close whatever the result. */
Status tiff_open_reading(TiffFile *file, const char *path, Error *err);

/* Moves on from the current directory, if need be, to one that is no thumbnail; `advance` leaves the current
 * one first. *found is false at the end of the file. */
Status tiff_find_page(TiffFile *file, const char *path, bool advance, bool *found, Error *err);

/* Refuses a strip or tile of the current directory that was never written. If it is not compressed, libtiff
 * would hand over the file's first bytes as its samples. */
Status tiff_check_block(TiffFile *file, const char *path, uint32_t index, Error *err);

/* The format of the current directory, unless it is one that cannot be read as grey. */
Status tiff_format(TIFF *tiff, const char *path, TiffFormat *format, Error *err);

/* libtiff takes a directory whose link to the next is cut off for the last one. */
bool tiff_link_is_whole(TIFF *tiff);
