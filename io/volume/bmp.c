/* Windows bitmaps, as SkyScan writes its slices. Only the rows of the crop are read. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/volume/bytes.h"
#include "io/volume/picture_rows.h"

enum { FILE_HEADER_BYTES = 14, INFO_HEADER_BYTES = 40, MASKS_AT = FILE_HEADER_BYTES + INFO_HEADER_BYTES };
enum { CODING_PLAIN = 0, CODING_BIT_FIELDS = 3 };

/* Red, green and blue must each be a byte: the first three of the four, or the last three. */
static bool find_colours(Picture *picture, const uint8_t *masks) {
  const uint32_t all = little_endian(masks, 4) | little_endian(masks + 4, 4) | little_endian(masks + 8, 4);
  picture->first_colour = all == 0xffffff00;
  return all == 0xffffff00 || all == 0x00ffffff;
}

/* It lies between the header and the rows, which begin at `offset`. */
static bool read_palette(Picture *picture, int64_t start, int64_t listed, int64_t offset) {
  const int64_t most = 1 << picture->bits, length = listed > 0 && listed < most ? listed : most;
  uint8_t entries[256][4];
  if (start + 4 * length > offset || fseeko(picture->file, start, SEEK_SET) != 0 ||
      fread(entries, 4 * (size_t)length, 1, picture->file) != 1)
    return false;
  picture->palette_length = (int)length;
  for (int i = 0; i < length; i++) memcpy(picture->palette[i], entries[i], 3);
  return true;
}

static Status read_rows(Picture *picture, int64_t offset, int64_t row_bytes, bool top_down, Error *err) {
  const int64_t top = picture->box->begin[1], bottom = picture->box->end[1];
  TRY(picture_reserve(picture, row_bytes, err));
  if (fseeko(picture->file, offset + (top_down ? top : picture->height - bottom) * row_bytes, SEEK_SET) != 0)
    return picture_damaged(picture, "its rows cannot be reached", err);
  for (int64_t i = 0; i < bottom - top; i++) {
    if (fread(picture->rows, (size_t)row_bytes, 1, picture->file) != 1)
      return picture_damaged(picture, "it ends before its last row", err);
    TRY(picture_put_row(picture, top_down ? top + i : bottom - 1 - i, picture->rows, err));
  }
  return STATUS_OK;
}

Status bmp_decode(Picture *picture, Error *err) {
  uint8_t head[MASKS_AT + 12] = {0};
  struct stat entry;
  if (fread(head, 1, sizeof head, picture->file) < MASKS_AT || fstat(fileno(picture->file), &entry) != 0)
    return picture_damaged(picture, "it ends within its header", err);
  const int64_t offset = little_endian(head + 10, 4), header_bytes = little_endian(head + 14, 4),
                height = (int32_t)little_endian(head + 22, 4), coding = little_endian(head + 30, 4);
  const int depth = (int)little_endian(head + 28, 2);
  const bool indexed = depth == 1 || depth == 2 || depth == 4 || depth == 8;
  const bool plain = coding == CODING_PLAIN ? indexed || depth == 24 || depth == 32
                                            : coding == CODING_BIT_FIELDS && depth == 32 &&
                                                  find_colours(picture, head + MASKS_AT);
  if (header_bytes < INFO_HEADER_BYTES || !plain)
    return error_set(
        err, STATUS_INPUT,
        "%s is a BMP %s, which is not read; save it as an uncompressed 8-bit BMP, or as PNG or TIFF",
        picture->path,
        header_bytes < INFO_HEADER_BYTES                        ? "for OS/2"
        : coding != CODING_PLAIN && coding != CODING_BIT_FIELDS ? "with compression"
                                                                : "with packed colours");
  picture->width = (int32_t)little_endian(head + 18, 4);
  picture->height = llabs(height);
  picture->bits = indexed ? depth : 8;
  picture->samples_per_pixel = indexed ? 1 : depth / 8;
  picture->colours = indexed ? 1 : 3;
  if (offset < FILE_HEADER_BYTES + header_bytes ||
      (indexed &&
       !read_palette(picture, FILE_HEADER_BYTES + header_bytes, little_endian(head + 46, 4), offset)))
    return picture_damaged(picture, "its header or palette is cut short", err);
  TRY(picture_begin(picture, err));
  const int64_t row_bytes = (picture->width * depth + 31) / 32 * 4;
  if (offset + row_bytes * picture->height > entry.st_size)
    return picture_damaged(picture, "it ends before its last row", err);
  return picture->volume ? read_rows(picture, offset, row_bytes, height < 0, err) : STATUS_OK;
}
