/* JPEG, through libjpeg. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "base/machine.h"
#include "io/volume/picture_rows.h"

typedef struct {
  Picture *picture;
  Status status;
  Error *err;
  jmp_buf escape;
} Decoding;

static void fail(j_common_ptr jpeg) {
  Decoding *decoding = jpeg->client_data;
  char problem[JMSG_LENGTH_MAX];
  jpeg->err->format_message(jpeg, problem);
  decoding->status = picture_damaged(decoding->picture, problem, decoding->err);
  longjmp(decoding->escape, 1);
}

/* libjpeg only warns of a broken stream, and makes up what is missing. */
static void fail_on_warning(j_common_ptr jpeg, int level) {
  if (level < 0) fail(jpeg);
}

static Status read_rows(Picture *picture, j_decompress_ptr jpeg, Error *err) {
  const int64_t row_bytes = picture->width * picture->colours;
  const double coefficient_bytes = (double)(row_bytes * picture->height) * sizeof(JCOEF);
  if (jpeg_has_multiple_scans(jpeg) && coefficient_bytes > 1e8)
    TRY(machine_require(coefficient_bytes, "one progressive JPEG", "save it as PNG or TIFF", err));
  TRY(picture_reserve(picture, row_bytes, err));
  jpeg_start_decompress(jpeg);
  for (int64_t y = 0; y < picture->height; y++) {
    jpeg_read_scanlines(jpeg, &picture->rows, 1);
    TRY(picture_put_row(picture, y, picture->rows, err));
  }
  jpeg_finish_decompress(jpeg);
  return STATUS_OK;
}

static Status read_picture(Picture *picture, j_decompress_ptr jpeg, Error *err) {
  jpeg_create_decompress(jpeg);
  jpeg_stdio_src(jpeg, picture->file);
  jpeg_read_header(jpeg, TRUE);
  if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
    return error_set(err, STATUS_INPUT,
                     "%s is a colour image (CMYK), and a scan has one value a voxel; convert it to grey",
                     picture->path);
  picture->width = jpeg->image_width;
  picture->height = jpeg->image_height;
  picture->bits = 8;
  picture->samples_per_pixel = picture->colours = jpeg->num_components;
  TRY(picture_begin(picture, err));
  return picture->volume ? read_rows(picture, jpeg, err) : STATUS_OK;
}

/* Apart from its caller, whose variables the jump must leave alone. */
static void read_or_jump(Decoding *decoding, j_decompress_ptr jpeg) {
  if (setjmp(decoding->escape)) return;
  decoding->status = read_picture(decoding->picture, jpeg, decoding->err);
}

Status jpeg_decode(Picture *picture, Error *err) {
  Decoding decoding = {picture, STATUS_OK, .err = err};
  struct jpeg_error_mgr errors;
  struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &decoding};
  errors.error_exit = fail;
  errors.emit_message = fail_on_warning;
  read_or_jump(&decoding, &jpeg);
  jpeg_destroy_decompress(&jpeg);
  return decoding.status;
}
