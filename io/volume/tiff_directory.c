#include "io/volume/tiff_directory.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <zlib.h>

Status tiff_damaged(const TiffFile *file, const char *path, Error *err) {
  if (file->code == ENOENT || file->code == EACCES || file->code == EIO || file->code == ENOMEM ||
      file->code == EMFILE)
    return read_error(path, file->code, err);
  return error_set(err, STATUS_INPUT, "%s is truncated or damaged (%s); copy or export it again", path,
                   file->problem[0] ? file->problem : "its directories do not lead to an end");
}

Status tiff_open_reading(TiffFile *file, const char *path, Error *err) {
  /* m: no mapping, which would count as memory held; D: load the table of strips only when it is used. */
  return tiff_file_open(file, path, "rmD") ? STATUS_OK : tiff_damaged(file, path, err);
}

Status tiff_find_page(TiffFile *file, const char *path, bool advance, bool *found, Error *err) {
  for (;; advance = true) {
    *found = !advance || !TIFFLastDirectory(file->tiff);
    if (!*found) return STATUS_OK;
    tiff_file_forget(file);
    if (advance && !TIFFReadDirectory(file->tiff)) return tiff_damaged(file, path, err);
    uint32_t kind = 0;
    TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &kind);
    if (!(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK))) return STATUS_OK;
  }
}

Status tiff_check_block(TiffFile *file, const char *path, uint32_t index, Error *err) {
  tiff_file_forget(file);
  const bool present =
      TIFFGetStrileOffset(file->tiff, index) > 0 && TIFFGetStrileByteCount(file->tiff, index) > 0;
  if (!present && !file->problem[0])
    snprintf(file->problem, sizeof file->problem, "a part of a page is missing");
  if (!present) return tiff_damaged(file, path, err);
  tiff_file_forget(file);
  return STATUS_OK;
}

static uint64_t to_number(TIFF *tiff, const uint8_t *bytes, int width) {
  uint64_t number = 0;
  for (int i = 0; i < width; i++) number = number << 8 | bytes[TIFFIsBigEndian(tiff) ? i : width - 1 - i];
  return number;
}

/* Reads `width` bytes, at most 20, of the current directory, from `position` after its start. */
static bool read_directory(TIFF *tiff, uint64_t position, int width, uint8_t *bytes) {
  const off_t offset = (off_t)((TIFFCurrentDirOffset(tiff) + position) & INT64_MAX);
  return pread(TIFFFileno(tiff), bytes, (size_t)width, offset) == width;
}

bool tiff_link_is_whole(TIFF *tiff) {
  const bool big = TIFFIsBigTIFF(tiff);
  uint8_t bytes[8];
  if (!read_directory(tiff, 0, big ? 8 : 2, bytes)) return false;
  const uint64_t entries = to_number(tiff, bytes, big ? 8 : 2);
  return read_directory(tiff, (big ? 16 + 20 * entries : 6 + 12 * entries) - 1, 1, bytes);
}

/* libtiff hides the Predictor tag where the compression has no use for it, so this reads the directory. */
static uint64_t hidden_predictor(TIFF *tiff) {
  const bool big = TIFFIsBigTIFF(tiff);
  const int head = big ? 8 : 2, width = big ? 20 : 12;
  uint8_t entry[20];
  const uint64_t entries = read_directory(tiff, 0, head, entry) ? to_number(tiff, entry, head) : 0;
  for (uint64_t i = 0;
       i < entries && read_directory(tiff, (uint64_t)head + i * (uint64_t)width, width, entry); i++)
    if (to_number(tiff, entry, 2) == TIFFTAG_PREDICTOR)
      return to_number(tiff, entry + (big ? 12 : 8), to_number(tiff, entry + 2, 2) == TIFF_LONG ? 4 : 2);
  return PREDICTOR_NONE;
}

/* Some programs store differences under such a tag, and others leave it behind on plain samples. */
static Status check_predictor(TIFF *tiff, const char *path, uint16_t compression, Error *err) {
  if (compression != COMPRESSION_NONE && compression != COMPRESSION_PACKBITS) return STATUS_OK;
  const uint64_t predictor = hidden_predictor(tiff);
  if (predictor <= PREDICTOR_NONE) return STATUS_OK;
  return error_set(
      err, STATUS_INPUT,
      "%s has Predictor %" PRIu64
      " with %s compression, so it may hold values or their differences; "
      "open it in a program that shows it rightly, and save it with no predictor, or with LZW or Deflate",
      path, predictor, compression == COMPRESSION_NONE ? "no" : "PackBits");
}

static uint32_t palette_checksum(TIFF *tiff, int bits) {
  uint16_t *maps[3] = {NULL, NULL, NULL};
  if (bits > 16 || !TIFFGetField(tiff, TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2])) return 0;
  const uint32_t count = 1U << bits;
  uLong sum = 0;
  bool ramp = true;
  for (int colour = 0; colour < 3; colour++)
    for (uint32_t i = 0; i < count; i++) {
      const uint8_t level = (uint8_t)(maps[colour][i] >> 8); /* writers fill the low byte as they please */
      ramp &= level == i * 65535 / (count - 1) >> 8;
      sum = crc32(sum, &level, 1);
    }
  return ramp ? 0 : (uint32_t)sum;
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag, uint16_t absent) {
  TIFFGetField(tiff, tag, &absent);
  return absent;
}

/* The narrowest type that holds the samples, or SCALAR_UNSTATED. */
static ScalarType widened_type(const TiffFormat *format) {
  const int bits = format->bits;
  if (format->is_float)
    return bits == 64                               ? SCALAR_FLOAT64
           : bits == 16 || bits == 24 || bits == 32 ? SCALAR_FLOAT32
                                                    : SCALAR_UNSTATED;
  if (bits == 64) return format->is_signed ? SCALAR_INT64 : SCALAR_UINT64;
  if (bits < 1 || bits > 32) return SCALAR_UNSTATED;
  if (bits > 16) return format->is_signed ? SCALAR_INT32 : SCALAR_UINT32;
  if (bits > 8) return format->is_signed ? SCALAR_INT16 : SCALAR_UINT16;
  return format->is_signed ? SCALAR_INT8 : SCALAR_UINT8;
}

static Status count_colours(TIFF *tiff, const char *path, TiffFormat *format, Error *err) {
  const uint16_t photometric = format->photometric;
  const bool jpeg = photometric == PHOTOMETRIC_YCBCR && format->compression == COMPRESSION_JPEG &&
                    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  if (photometric > PHOTOMETRIC_PALETTE && !jpeg && format->samples > 1)
    return error_set(
        err, STATUS_INPUT,
        "%s is a colour image (CMYK, YCbCr or Lab), and a scan has one value a voxel; convert it "
        "to grey (in Fiji: Image > Type > 8-bit)",
        path);
  uint16_t extras = 0, *kinds = NULL;
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  format->colours = format->samples;
  /* Writers often leave the fourth sample of RGB unlabelled, though it is alpha. */
  const bool rgb_and_one = photometric == PHOTOMETRIC_RGB && format->samples == 4;
  if (rgb_and_one || (format->samples > 1 && extras > 0 && kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED))
    format->colours--;
  return STATUS_OK;
}

Status tiff_format(TIFF *tiff, const char *path, TiffFormat *format, Error *err) {
  uint32_t width = 0, height = 0, depth = 1;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
  const uint16_t kind = short_tag(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  *format = (TiffFormat){.width = width,
                         .height = height,
                         .bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1),
                         .samples = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1),
                         .photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
                         .compression = short_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE),
                         .is_signed = kind == SAMPLEFORMAT_INT,
                         .is_float = kind == SAMPLEFORMAT_IEEEFP,
                         .planar = short_tag(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE};
  format->type = widened_type(format);
  snprintf(format->stored, sizeof format->stored, "%s%d",
           kind > SAMPLEFORMAT_VOID ? "complex"
           : format->is_float       ? "float"
           : format->is_signed      ? "int"
                                    : "uint",
           format->bits);
  if (width < 1 || height < 1 || width > SIDE_LIMIT || height > SIDE_LIMIT)
    return error_set(err, STATUS_INPUT,
                     "%s has a page of %" PRIu32 " x %" PRIu32 "; the range is 1 to %d a side", path, width,
                     height, SIDE_LIMIT);
  if (depth > 1)
    return error_set(err, STATUS_INPUT,
                     "%s keeps %" PRIu32 " slices in one page; save it with a page a slice", path, depth);
  if (format->type == SCALAR_UNSTATED || kind > SAMPLEFORMAT_VOID)
    return error_set(err, STATUS_INPUT,
                     "%s holds %s samples; save it as integers of up to 32 bits, or floats", path,
                     format->stored);
  if (!TIFFIsCODECConfigured(format->compression))
    return error_set(
        err, STATUS_INPUT,
        "%s uses TIFF compression %d, which libtiff cannot decode here; save it with none, LZW or "
        "Deflate",
        path, format->compression);
  TRY(check_predictor(tiff, path, format->compression, err));
  format->look =
      (SliceLook){format->photometric == PHOTOMETRIC_MINISWHITE,
                  short_tag(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT),
                  format->photometric == PHOTOMETRIC_PALETTE ? palette_checksum(tiff, format->bits) : 0};
  return count_colours(tiff, path, format, err);
}
