#include "tests/support/scans.h"

#include <stdio.h>
#include <zlib.h>

#include "geometry/scan/load.h"

Messages test_messages;

Grey grey_random(Random *random, int64_t nx, int64_t ny, int64_t nz, int64_t low, int64_t high) {
  const Grey grey = {{nx, ny, nz}, calloc((size_t)(nx * ny * nz), sizeof(double))};
  CHECK_THAT(grey.values, "out of memory");
  for (int64_t i = 0; i < nx * ny * nz; i++) grey.values[i] = (double)random_between(random, low, high);
  return grey;
}

/* The narrow floats are right for zero and for normal numbers that they hold exactly. */
static uint64_t encode(double value, const TiffForm *form) {
  if (form->sample_format != SAMPLEFORMAT_IEEEFP) return (uint64_t)(int64_t)value;
  const union {
    double real;
    uint64_t bits;
  } wide = {value};
  const union {
    float real;
    uint32_t bits;
  } single = {(float)value};
  if (form->bits >= 32 || value == 0) return form->bits == 64 ? wide.bits : single.bits;
  const int fraction = form->bits == 16 ? 10 : 16, bias = form->bits == 16 ? 15 : 63;
  return (single.bits >> 31 << (form->bits - 1)) |
         (((single.bits & INT32_MAX) >> (23 - fraction)) - ((127U - bias) << fraction));
}

/* For a little-endian host. */
static void put_sample(uint8_t *row, int64_t index, int bits, uint64_t value) {
  if (bits % 8 == 0) memcpy(row + index * bits / 8, &value, (size_t)bits / 8);
  for (int64_t i = 0, at = index * bits; bits % 8 != 0 && i < bits; i++, at++)
    row[at / 8] |= (uint8_t)((value >> (bits - 1 - i) & 1) << (7 - at % 8));
}

static void set_tags(TIFF *tiff, Grey grey, const TiffForm *form) {
  static const uint16_t COLOURS[256], ALPHA = EXTRASAMPLE_UNASSALPHA;
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)grey.size[0]);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)grey.size[1]);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, form->bits);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, form->samples);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, form->photometric);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, form->planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  if (form->sample_format) TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, form->sample_format);
  if (form->compression) TIFFSetField(tiff, TIFFTAG_COMPRESSION, form->compression);
  if (form->samples % 2 == 0) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &ALPHA);
  if (form->photometric == PHOTOMETRIC_PALETTE)
    TIFFSetField(tiff, TIFFTAG_COLORMAP, COLOURS, COLOURS, COLOURS);
  if (form->thumbnail) TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
  if (form->description) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, form->description);
  if (form->resolution > 0) TIFFSetField(tiff, TIFFTAG_XRESOLUTION, form->resolution);
  if (form->resolution > 0) TIFFSetField(tiff, TIFFTAG_YRESOLUTION, form->resolution);
  if (form->tile) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, form->tile);
  TIFFSetField(tiff, form->tile ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
               form->tile ? form->tile : form->strip_rows);
}

static void write_block(TIFF *tiff, Grey grey, const TiffForm *form, const int64_t corner[3], int plane) {
  const int64_t left = grey.size[1] - corner[1], width = form->tile ? form->tile : grey.size[0];
  const int64_t height = form->tile ? form->tile : left < form->strip_rows ? left : form->strip_rows;
  const int stride = form->planar ? 1 : form->samples;
  const int64_t row_bytes = (width * stride * form->bits + 7) / 8;
  uint8_t *block = calloc((size_t)height, (size_t)row_bytes);
  CHECK_THAT(block, "out of memory");
  for (int64_t y = 0; y < height && y < left; y++)
    for (int64_t i = 0; i < width * stride && corner[0] + i / stride < grey.size[0]; i++) {
      const bool alpha = form->samples % 2 == 0 && plane + i % stride == form->samples - 1;
      const double value = *grey_at(grey, corner[0] + i / stride, corner[1] + y, corner[2]);
      put_sample(block + y * row_bytes, i, form->bits, alpha ? 77 : encode(value, form));
    }
  const uint32_t x = (uint32_t)corner[0], y = (uint32_t)corner[1];
  const uint32_t index =
      form->tile ? TIFFComputeTile(tiff, x, y, 0, plane) : TIFFComputeStrip(tiff, y, plane);
  assert_true((form->tile ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index, block,
                                                                          height * row_bytes) > 0);
  free(block);
}

Path grey_save_tiff(Grey grey, const char *name, TiffForm form) {
  if (!form.bits) form.bits = 8;
  if (!form.samples) form.samples = 1;
  if (!form.strip_rows) form.strip_rows = (int)grey.size[1];
  if (!form.photometric) form.photometric = form.samples > 2 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
  const Path path = scratch_path(name);
  TIFF *tiff = TIFFOpen(path.text, form.mode ? form.mode : "w");
  CHECK_THAT(tiff, "cannot create %s", path.text);
  for (int64_t z = 0; z < grey.size[2]; z++) {
    set_tags(tiff, grey, &form);
    for (int plane = 0; plane < (form.planar ? form.samples : 1); plane++)
      for (int64_t y = 0; y < grey.size[1]; y += form.tile ? form.tile : form.strip_rows)
        for (int64_t x = 0; x < grey.size[0]; x += form.tile ? form.tile : grey.size[0])
          write_block(tiff, grey, &form, (int64_t[]){x, y, z}, plane);
    assert_true(TIFFWriteDirectory(tiff));
  }
  TIFFClose(tiff);
  return path;
}

Path grey_save_flat(Grey grey, const char *name, const char *header, Endian endian, bool gzip) {
  const Path path = scratch_file(name, header, strlen(header));
  gzFile file = gzopen(path.text, gzip ? "ab" : "abT"); /* T: as it is */
  CHECK_THAT(file, "cannot open %s", path.text);
  FOR_VOXELS(x, y, z, grey.size) {
    const uint16_t value = (uint16_t)(int)*grey_at(grey, x, y, z);
    gzputc(file, endian == ENDIAN_BIG ? value >> 8 : value & 255);
    gzputc(file, endian == ENDIAN_BIG ? value & 255 : value >> 8);
  }
  assert_int_equal(gzclose(file), Z_OK);
  return path;
}

ScanOptions options_with_threshold(double threshold) {
  ScanOptions options = scan_defaults();
  options.threshold_mode = THRESHOLD_VALUE;
  options.threshold = threshold;
  options.voxel_count = 1;
  options.voxel_m[0] = 1e-6;
  return options;
}

bool noticed(const char *words) {
  for (int i = 0; i < test_messages.count; i++)
    if (strstr(test_messages.items[i].text, words)) return true;
  return false;
}

Status load_scan(Path path, ScanOptions options, Scan *scan) {
  messages_release(&test_messages);
  return scan_load(path.text, &options, scan, &test_messages, &test_error);
}

void check_scan_refused(Path path, ScanOptions options, const char *words) {
  Scan scan;
  CHECK_THAT(load_scan(path, options, &scan) == STATUS_INPUT, "%s is not refused for '%s'", path.text, words);
  CHECK_THAT(strstr(test_error.message, words), "'%s' lacks '%s'", test_error.message, words);
  assert_null(scan.medium.pore);
}

Mask *mask_of_noise(Random *random, const int64_t size[3], double porosity) {
  Mask *mask = NULL;
  CHECK_OK(mask_create(size, &mask, &test_error));
  FOR_VOXELS(x, y, z, size) mask_set(mask, x, y, z, random_uniform(random) < porosity);
  return mask;
}

void check_same_mask(const Mask *mask, const Mask *expected) {
  assert_memory_equal(mask->size, expected->size, sizeof mask->size);
  FOR_VOXELS(x, y, z, mask->size) {
    CHECK_THAT(mask_get(mask, x, y, z) == mask_get(expected, x, y, z), "the masks differ at %d, %d, %d",
               (int)x, (int)y, (int)z);
  }
  assert_int_equal(mask_count(mask), mask_count(expected));
}
