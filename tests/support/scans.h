/* Volumes of known values, saved in the forms that scans come in, and checks on masks. */
#pragma once

#include <tiffio.h>

#include "base/random.h"
#include "geometry/scan/scan.h"
#include "tests/support/check.h"

typedef struct {
  int64_t size[3];
  double *values; /* the caller frees them */
} Grey;

/* Runs over each voxel of a volume, x fastest. */
#define FOR_VOXELS(x, y, z, size)               \
  for (int64_t z = 0; (z) < (size)[2]; (z)++)   \
    for (int64_t y = 0; (y) < (size)[1]; (y)++) \
      for (int64_t x = 0; (x) < (size)[0]; (x)++)

/* Whole numbers from `low` to `high`. */
Grey grey_random(Random *random, int64_t nx, int64_t ny, int64_t nz, int64_t low, int64_t high);

static inline double *grey_at(Grey grey, int64_t x, int64_t y, int64_t z) {
  return &grey.values[(z * grey.size[1] + y) * grey.size[0] + x];
}

/* All zero gives an uncompressed stack of 8-bit grey. */
typedef struct {
  const char *mode; /* of TIFFOpen: "wb" is big-endian, "w8" BigTIFF and "a" appends */
  int bits, sample_format, compression, photometric;
  int samples; /* each holds the value, but for the alpha that follows one or three */
  int tile, strip_rows;
  bool planar, thumbnail;
  const char *description;
  double resolution; /* pixels to the description's unit */
} TiffForm;

Path grey_save_tiff(Grey grey, const char *name, TiffForm form);

/* Saves `header`, then the values as 16-bit integers, compressed with gzip if `gzip` is set. */
Path grey_save_flat(Grey grey, const char *name, const char *header, Endian endian, bool gzip);

/* The default options, with a threshold and voxels of 1 um. */
ScanOptions options_with_threshold(double threshold);

/* What the last call of load_scan remarked. */
extern Messages test_messages;
bool noticed(const char *words);

Status load_scan(Path path, ScanOptions options, Scan *scan);

/* Checks that a scan is refused as bad input, with a message that contains `words`. */
void check_scan_refused(Path path, ScanOptions options, const char *words);

Mask *mask_of_noise(Random *random, const int64_t size[3], double porosity);

/* Also checks that the bits past the end of each row agree. */
void check_same_mask(const Mask *mask, const Mask *expected);
