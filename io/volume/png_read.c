/* PNG, through libpng. The whole picture is decoded, so that its checksums hold. */
#include <png.h>
#include <string.h>

#include "io/volume/picture_rows.h"

typedef struct {
  Picture *picture;
  Status status;
  Error *err;
} Decoding;

static void fail(png_structp png, const char *problem) {
  Decoding *decoding = png_get_error_ptr(png);
  decoding->status = picture_damaged(decoding->picture, problem, decoding->err);
  png_longjmp(png, 1);
}

/* Warnings are about chunks that hold no samples. */
static void ignore(png_structp png, const char *warning) {
  (void)png, (void)warning;
}

/* Each pass of an interlaced picture adds to the rows of the last, so they are all kept. */
static Status read_rows(Picture *picture, png_structp png, png_infop info, Error *err) {
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const int64_t row_bytes = (int64_t)png_get_rowbytes(png, info), stride = passes > 1 ? row_bytes : 0;
  TRY(picture_reserve(picture, row_bytes + stride * (picture->height - 1), err));
  for (int pass = 1; pass <= passes; pass++)
    for (int64_t y = 0; y < picture->height; y++) {
      png_read_row(png, picture->rows + y * stride, NULL);
      if (pass == passes) TRY(picture_put_row(picture, y, picture->rows + y * stride, err));
    }
  png_read_end(png, NULL);
  return STATUS_OK;
}

static Status read_picture(Picture *picture, png_structp png, png_infop info, Error *err) {
  png_init_io(png, picture->file);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours are checked with a clearer message */
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* text and profiles */
  png_set_benign_errors(png, 0); /* or a wrong checksum after the last row would only be a warning */
  png_read_info(png, info);
  picture->width = png_get_image_width(png, info);
  picture->height = png_get_image_height(png, info);
  picture->bits = png_get_bit_depth(png, info);
  picture->samples_per_pixel = png_get_channels(png, info);
  picture->colours = picture->samples_per_pixel < 3 ? 1 : 3;
  png_colorp palette = NULL;
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE &&
      png_get_PLTE(png, info, &palette, &picture->palette_length))
    memcpy(picture->palette, palette, (size_t)picture->palette_length * sizeof *palette);
  TRY(picture_begin(picture, err));
  return picture->volume ? read_rows(picture, png, info, err) : STATUS_OK;
}

/* Apart from its caller, whose variables the jump must leave alone. */
static void read_or_jump(Decoding *decoding, png_structp png, png_infop info) {
  if (setjmp(png_jmpbuf(png))) return;
  decoding->status = read_picture(decoding->picture, png, info, decoding->err);
}

Status png_decode(Picture *picture, Error *err) {
  Decoding decoding = {picture, STATUS_OK, err};
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoding, fail, ignore);
  png_infop info = png_create_info_struct(png);
  if (info) read_or_jump(&decoding, png, info);
  else decoding.status = error_memory(err, "a PNG decoder");
  png_destroy_read_struct(&png, &info, NULL);
  return decoding.status;
}
