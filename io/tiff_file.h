/* A libtiff handle that keeps its errors instead of printing them. */
#pragma once

#include <stdbool.h>
#include <tiffio.h>

/* Must stay at one address while it is open. */
typedef struct {
  TIFF *tiff;
  char problem[200]; /* libtiff's first error since tiff_file_forget, even from a call that succeeded */
  int code;          /* errno at that error */
} TiffFile;

/* `mode` is that of TIFFOpen. Call tiff_file_close whatever the result. */
bool tiff_file_open(TiffFile *file, const char *path, const char *mode);

/* Call it before each read or write, since libtiff does not set errno for a fault in the file's contents. */
void tiff_file_forget(TiffFile *file);

/* Accepts a closed or zeroed file. */
void tiff_file_close(TiffFile *file);
