/* Between the decoders of BMP, PNG and JPEG and the volume: turns a picture's rows into grey samples. */
#pragma once

#include <stdio.h>

#include "io/volume/source.h"

typedef struct {
  /* What is wanted. With no volume, that is the header alone. */
  const char *path;
  FILE *file;
  const Volume *volume;
  const Box *box;
  int64_t z;
  void *samples;
  /* From the decoder. A row holds its pixels' samples in turn, the highest bit first. */
  int64_t width, height;
  int bits, samples_per_pixel;
  int first_colour, colours; /* the samples that must agree; any other is alpha */
  int palette_length;
  uint8_t palette[256][3];
  /* From picture_begin. */
  char stored[24];
  SliceLook look;
  uint8_t values[256]; /* of the palette's entries */
  uint8_t *rows;       /* from picture_reserve; the owner of the picture frees it */
} Picture;

/* A decoder calls this once it has the header. If there is a volume, it then puts the rows in any order. */
Status picture_begin(Picture *picture, Error *err);
Status picture_reserve(Picture *picture, int64_t bytes, Error *err);
Status picture_put_row(const Picture *picture, int64_t y, const uint8_t *row, Error *err);

/* The error for a picture that could not be decoded, unless errno blames the machine. */
Status picture_damaged(const Picture *picture, const char *problem, Error *err);

Status bmp_decode(Picture *picture, Error *err);
Status png_decode(Picture *picture, Error *err);
Status jpeg_decode(Picture *picture, Error *err);
