#include "io/volume/tiff_page.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/machine.h"
#include "base/order.h"
#include "io/volume/tiff_compare.h"

/* A page being read. A block is a tile, or a strip: a tile as wide as the page. */
typedef struct {
  TiffReader *reader;
  const char *path;
  TiffFormat format;
  bool tiled;
  bool plain; /* the stored rows are already rows of the type handed over */
  int64_t block_width, block_height, row_bytes, plane_bytes;
  int first_plane, planes;
  const Box *box;
  int64_t z;
  uint8_t *samples;
} Report;

/* libtiff leaves whole bytes in the host's order. Other widths are a stream of bits, the highest first. */
static uint64_t fetch_bits(const uint8_t *row, int64_t index, int bits) {
  const uint8_t *first = row + index * bits / 8;
  uint64_t value = 0;
  if (bits % 8 == 0 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
    for (int i = 0; i < bits / 8; i++) value |= (uint64_t)first[i] << 8 * i;
    return value;
  }
  const int end = (int)(index * bits % 8) + bits;
  for (int i = 0; 8 * i < end; i++) value = value << 8 | first[i];
  return value >> (-end & 7) & ~0ULL >> (64 - bits);
}

static void store(const TiffFormat *format, uint64_t value, void *samples, int64_t i) {
  const int bits = format->bits;
  if (format->is_signed && value >> (bits - 1)) value |= ~0ULL << (bits - 1);
  if (format->is_float && bits < 32) ((float *)samples)[i] = scalar_widen_float(value, bits);
  else if (bits <= 8) ((uint8_t *)samples)[i] = (uint8_t)value;
  else if (bits <= 16) ((uint16_t *)samples)[i] = (uint16_t)value;
  else if (bits <= 32) ((uint32_t *)samples)[i] = (uint32_t)value;
  else ((uint64_t *)samples)[i] = value;
}

/* Converts `count` pixels of a block's row, from pixel `first`. Returns how many were grey. */
static int64_t unpack_row(const Report *page, const uint8_t *row, int64_t first, int64_t count,
                          uint8_t *out) {
  const TiffFormat *format = &page->format;
  const int bits = format->bits, stride = format->planar ? 1 : format->samples;
  if (page->plain) {
    memcpy(out, row + first * bits / 8, (size_t)(count * bits / 8));
    return count;
  }
  if (bits == 1 && format->samples == 1 && !format->is_signed) {
    for (int64_t x = first; x < first + count; x++) out[x - first] = row[x >> 3] >> (~x & 7) & 1;
    return count;
  }
  for (int64_t i = 0; i < count; i++) {
    const int64_t index = (first + i) * stride;
    const uint64_t value = fetch_bits(row, index, bits);
    for (int c = 1; c < format->colours; c++)
      if (value != (format->planar ? fetch_bits(row + c * page->plane_bytes, index, bits)
                                   : fetch_bits(row, index + c, bits)))
        return i;
    store(format, value, out, i);
  }
  return count;
}

static Status decode_block(const Report *page, int64_t x, int64_t y, uint8_t *block, Error *err) {
  TiffFile *file = &page->reader->file;
  TIFF *tiff = file->tiff;
  const int64_t left = page->format.height - y;
  const int64_t bytes =
      page->row_bytes * (page->tiled || left > page->block_height ? page->block_height : left);
  for (int plane = 0; plane < page->planes; plane++) {
    uint8_t *to = block + plane * page->plane_bytes;
    const uint16_t sample = (uint16_t)(page->first_plane + plane);
    const uint32_t index = page->tiled ? TIFFComputeTile(tiff, (uint32_t)x, (uint32_t)y, 0, sample)
                                       : TIFFComputeStrip(tiff, (uint32_t)y, sample);
    TRY(tiff_check_block(file, page->path, index, err));
    if ((page->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, to, bytes) != bytes ||
        file->problem[0])
      return tiff_damaged(file, page->path, err);
  }
  return STATUS_OK;
}

/* Copies what lies in the box of the block whose first pixel is (x, y). */
static Status read_block(const Report *page, int64_t x, int64_t y, Error *err) {
  const int64_t *begin = page->box->begin, *end = page->box->end, width = end[0] - begin[0];
  const int64_t left = clamp_whole(x, begin[0], end[0]),
                right = clamp_whole(x + page->block_width, begin[0], end[0]);
  const int64_t top = clamp_whole(y, begin[1], end[1]),
                bottom = clamp_whole(y + page->block_height, begin[1], end[1]);
  const int64_t bytes = (int64_t)scalar_bytes(page->format.type);
  uint8_t *out = page->samples + ((top - begin[1]) * width + left - begin[0]) * bytes;
  if (page->plain && width == page->block_width && right - left == width &&
      bottom - top == page->block_height)
    return decode_block(page, x, y, out, err);
  TRY(decode_block(page, x, y, page->reader->block, err));
  for (int64_t row = top; row < bottom; row++, out += width * bytes) {
    const int64_t grey =
        unpack_row(page, page->reader->block + (row - y) * page->row_bytes, left - x, right - left, out);
    if (grey < right - left)
      return error_set(err, STATUS_INPUT,
                       "%s is a colour image: its %d channels differ at x = %" PRId64 ", y = %" PRId64
                       ", z = %" PRId64
                       ", and a scan has one value a voxel; convert it to grey or keep one channel (in Fiji: "
                       "Image > Type > 8-bit). If it is a volume that tifffile took for colour, save it with "
                       "photometric='minisblack'",
                       page->path, page->format.colours, left + grey, row, page->z);
  }
  return STATUS_OK;
}

static Status measure_blocks(Report *page, Error *err) {
  TiffReader *reader = page->reader;
  TIFF *tiff = reader->file.tiff;
  const TiffFormat *format = &page->format;
  uint32_t width = (uint32_t)format->width, height = (uint32_t)format->height;
  page->tiled = TIFFIsTiled(tiff);
  if (page->tiled) TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
  TIFFGetField(tiff, page->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
  page->block_width = width;
  page->block_height = page->tiled || height < format->height ? height : format->height;
  page->planes = format->planar ? format->colours : 1;
  page->plain = (format->planar ? format->colours : format->samples) == 1 &&
                format->bits == 8 * scalar_bytes(format->type);
  page->row_bytes = (page->block_width * (format->planar ? 1 : format->samples) * format->bits + 7) / 8;
  const double bytes = (double)page->row_bytes * (double)page->block_height * page->planes;
  if (bytes == 0 || bytes > 0x1p40)
    return error_set(err, STATUS_INPUT, "%s is damaged: it claims strips or tiles of %.3g bytes", page->path,
                     bytes);
  page->plane_bytes = page->row_bytes * page->block_height;
  if (bytes <= (double)reader->block_bytes) return STATUS_OK;
  if (bytes > 1e8) TRY(machine_require(bytes, "one strip of the TIFF", "save it with smaller strips", err));
  free(reader->block);
  reader->block = malloc((size_t)bytes);
  reader->block_bytes = reader->block ? (size_t)bytes : 0;
  return reader->block ? STATUS_OK : error_memory(err, "one strip of the TIFF");
}

/* Opens a slice at its one page. */
static Status seek_slice(TiffFile *file, const char *path, Error *err) {
  tiff_file_close(file);
  TRY(tiff_open_reading(file, path, err));
  bool found = false;
  TRY(tiff_find_page(file, path, false, &found, err));
  if (!found) return error_set(err, STATUS_INPUT, "%s holds only thumbnails", path);
  const uint64_t page = TIFFCurrentDirOffset(file->tiff);
  TRY(tiff_find_page(file, path, true, &found, err));
  if (found)
    return error_set(
        err, STATUS_INPUT,
        "%s has several pages, but each file of a folder must be one slice; give the file itself", path);
  if (TIFFCurrentDirOffset(file->tiff) == page || TIFFSetSubDirectory(file->tiff, page)) return STATUS_OK;
  return tiff_damaged(file, path, err);
}

static Status seek_page(TiffFile *file, const char *path, uint64_t directory, Error *err) {
  if (!file->tiff) TRY(tiff_open_reading(file, path, err));
  tiff_file_forget(file);
  /* TIFFSetDirectory would walk from the first page each time. */
  return TIFFSetSubDirectory(file->tiff, directory) ? STATUS_OK : tiff_damaged(file, path, err);
}

Status tiff_read(TiffReader *reader, const Volume *volume, const Box *box, int64_t z, void *samples,
                 Error *err) {
  const char *path = volume->files[volume->directories ? 0 : z];
  TRY(volume->directories
          ? seek_page(&reader->file, path, volume->directories[volume->slices_are_planes ? 0 : z].offset, err)
          : seek_slice(&reader->file, path, err));
  Report page = {.reader = reader, .path = path, .box = box, .z = z, .samples = samples};
  TRY(tiff_format(reader->file.tiff, path, &page.format, err));
  TRY(tiff_check_format(volume, &page.format, z, err));
  TRY(tiff_check_metadata(volume, reader->file.tiff, &page.format, z, err));
  if (volume->slices_are_planes) page.first_plane = (int)z, page.format.colours = 1;
  TRY(measure_blocks(&page, err));
  const int64_t left = box->begin[0] - box->begin[0] % page.block_width;
  const int64_t top = box->begin[1] - box->begin[1] % page.block_height;
  for (int64_t y = top; y < box->end[1]; y += page.block_height)
    for (int64_t x = left; x < box->end[0]; x += page.block_width) TRY(read_block(&page, x, y, err));
  return STATUS_OK;
}

void tiff_reader_release(TiffReader *reader) {
  tiff_file_close(&reader->file);
  free(reader->block);
}
