/* Decodes the pages of a TIFF stack or a folder of slices. */
#pragma once

#include "io/volume/tiff_directory.h"

/* Zero-initialise before use. */
typedef struct {
  TiffFile file;
  uint8_t *block; /* one strip or tile of each colour plane */
  size_t block_bytes;
} TiffReader;

Status tiff_read(TiffReader *reader, const Volume *volume, const Box *box, int64_t z, void *samples,
                 Error *err);
void tiff_reader_release(TiffReader *reader);
