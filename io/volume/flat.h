/* Slices stored row after row: raw files, the data that follows a header, and ImageJ's one-directory stacks.
 */
#pragma once

#include <stdio.h>
#include <zlib.h>

#include "io/volume/run_length.h"
#include "io/volume/source.h"

/* Zero-initialise before use. */
typedef struct {
  FILE *file;
  int64_t file_index;
  int64_t start; /* of the samples, in the file or in its decompressed stream */
  bool inflating, has_runs;
  z_stream stream;
  RunLength runs;
  int64_t inflated; /* bytes that the stream has given so far */
  bool ended;       /* the last of them ended a stream, whose checksum held */
  uint8_t input[1 << 16];
} FlatReader;

/* Completes a volume whose size, type, files and layout are set, and checks the files' lengths. `format`
 * names the format; `authority` is what stated the size, for messages. */
Status flat_prepare(Volume *volume, const char *format, const char *authority, Error *err);

Status flat_read(FlatReader *reader, const Volume *volume, const Box *box, int64_t z, void *samples,
                 Error *err);
void flat_reader_release(FlatReader *reader);
