#include "io/volume/picture_rows.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/machine.h"
#include "io/volume/slice_compare.h"

/* Programs that shrink a file list its greys in any order, so a palette of greys is looked up. Colours, and
 * the ramp from white to black, only say how to show the values. Returns the bits of a value. */
static int read_palette(Picture *picture) {
  bool grey = true, inverted = picture->palette_length == 256, binary = picture->bits == 1;
  for (int i = 0; i < picture->palette_length; i++) {
    const uint8_t *entry = picture->palette[i];
    grey &= entry[0] == entry[1] && entry[0] == entry[2];
    inverted &= entry[0] == 255 - i;
    binary &= entry[0] == 0 || entry[0] == 255;
  }
  const bool looked_up = grey && !inverted;
  for (int i = 0; i < picture->palette_length; i++)
    picture->values[i] = (uint8_t)(looked_up ? picture->palette[i][0] / (binary ? 255 : 1) : i);
  if (!looked_up) picture->look.palette = (uint32_t)crc32(0, *picture->palette, sizeof picture->palette) | 1;
  return looked_up && !binary ? 8 : picture->bits;
}

Status picture_begin(Picture *picture, Error *err) {
  if (picture->width < 1 || picture->height < 1 || picture->width > SIDE_LIMIT ||
      picture->height > SIDE_LIMIT)
    return error_set(err, STATUS_INPUT,
                     "%s has a page of %" PRId64 " x %" PRId64 "; the range is 1 to %d a side", picture->path,
                     picture->width, picture->height, SIDE_LIMIT);
  snprintf(picture->stored, sizeof picture->stored, "uint%d",
           picture->palette_length ? read_palette(picture) : picture->bits);
  if (!picture->volume) return STATUS_OK;
  return slice_check(picture->volume, picture->width, picture->height, picture->stored, picture->look,
                     picture->z, err);
}

Status picture_reserve(Picture *picture, int64_t bytes, Error *err) {
  if (bytes > 100000000)
    TRY(machine_require((double)bytes, "one interlaced picture", "save it without interlacing", err));
  picture->rows = calloc((size_t)bytes, 1);
  return picture->rows ? STATUS_OK : error_memory(err, "the rows of a picture");
}

Status picture_damaged(const Picture *picture, const char *problem, Error *err) {
  if (errno == ENOMEM || ferror(picture->file)) return read_error(picture->path, errno, err);
  return error_set(err, STATUS_INPUT, "%s is truncated or damaged (%s); copy or export it again",
                   picture->path, problem);
}

static int fetch(const uint8_t *row, int64_t index, int bits) {
  if (bits == 8) return row[index];
  if (bits == 16) return row[2 * index] << 8 | row[2 * index + 1];
  return row[index * bits / 8] >> (8 - bits - index * bits % 8) & ((1 << bits) - 1);
}

Status picture_put_row(const Picture *picture, int64_t y, const uint8_t *row, Error *err) {
  const int64_t *begin = picture->box->begin, *end = picture->box->end, width = end[0] - begin[0];
  if (y < begin[1] || y >= end[1]) return STATUS_OK;
  const int bits = picture->bits, stride = picture->samples_per_pixel, first = picture->first_colour,
            colours = picture->colours, entries = picture->palette_length;
  uint8_t *out = (uint8_t *)picture->samples + (y - begin[1]) * width * (bits == 16 ? 2 : 1);
  if (bits == 8 && stride == 1 && (entries == 0 || entries == 256)) { /* as scanners write */
    memcpy(out, row + begin[0], (size_t)width);
    for (int64_t i = 0; entries && i < width; i++) out[i] = picture->values[out[i]];
    return STATUS_OK;
  }
  for (int64_t i = 0, x = begin[0]; i < width; i++, x++) {
    const int value = fetch(row, x * stride + first, bits);
    for (int c = 1; c < colours; c++)
      if (fetch(row, x * stride + first + c, bits) != value)
        return error_set(err, STATUS_INPUT,
                         "%s is a colour image: its channels differ at x = %" PRId64 ", y = %" PRId64
                         ", and a scan has one value a voxel; convert it to grey or keep one channel (in "
                         "Fiji: Image > Type > 8-bit)",
                         picture->path, x, y);
    if (entries && value >= entries) return picture_damaged(picture, "a pixel lies outside its palette", err);
    if (bits == 16) memcpy(out + 2 * i, &(uint16_t){(uint16_t)value}, 2);
    else out[i] = entries ? picture->values[value] : (uint8_t)value;
  }
  return STATUS_OK;
}
