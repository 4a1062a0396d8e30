#include "io/tiff_write.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/atomic_file.h"
#include "io/tiff_file.h"

enum { STRIP_BYTES = 1 << 18 };

typedef struct {
  const int64_t *size;
  int64_t strip_rows;
  double pixels_per_unit; /* 0 for no scale */
  char description[256];
} Stack;

/* The resolution tags hold about seven digits; `spacing` carries the voxel size in full. */
static Stack describe(const int64_t size[3], double voxel_m) {
  Stack stack = {size, (STRIP_BYTES + size[0] - 1) / size[0], 0, ""};
  char scale[96] = "";
  if (voxel_m > 0) {
    const double edge = voxel_m * (voxel_m < 1e-3 ? 1e6 : 1e3);
    stack.pixels_per_unit = 1 / edge;
    snprintf(scale, sizeof scale, "unit=%s\nspacing=%.15g\n", voxel_m < 1e-3 ? "micron" : "mm", edge);
  }
  snprintf(stack.description, sizeof stack.description,
           "ImageJ=1.11a\nimages=%" PRId64 "\nslices=%" PRId64 "\n%sloop=false\n", size[2], size[2], scale);
  return stack;
}

static bool set_tags(TIFF *tiff, const Stack *stack, bool first) {
  bool set = TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)stack->size[0]) &&
             TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)stack->size[1]) &&
             TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8) && TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1) &&
             TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) &&
             TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)stack->strip_rows) &&
             TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) &&
             TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
  if (set && stack->pixels_per_unit > 0)
    set = TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE) &&
          TIFFSetField(tiff, TIFFTAG_XRESOLUTION, stack->pixels_per_unit) &&
          TIFFSetField(tiff, TIFFTAG_YRESOLUTION, stack->pixels_per_unit);
  return set && (!first || TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, stack->description));
}

static bool write_slice(TIFF *tiff, const Stack *stack, bool first, uint8_t *slice) {
  const int64_t width = stack->size[0], height = stack->size[1];
  if (!set_tags(tiff, stack, first)) return false;
  for (int64_t y = 0; y < height; y += stack->strip_rows) {
    const int64_t rows = height - y < stack->strip_rows ? height - y : stack->strip_rows;
    if (TIFFWriteEncodedStrip(tiff, (uint32_t)(y / stack->strip_rows), slice + y * width, rows * width) < 0)
      return false;
  }
  return TIFFWriteDirectory(tiff);
}

static Status write_slices(const AtomicFile *atomic, const Stack *stack, SliceFiller *fill,
                           const void *context, Error *err) {
  const int64_t slice_bytes = stack->size[0] * stack->size[1];
  uint8_t *slice = malloc((size_t)slice_bytes);
  if (!slice) return error_memory(err, "a page of the TIFF");
  /* 4e9 leaves 7 % below 2^32 for samples that do not compress; 512 bytes cover a directory. */
  const bool big = (double)(slice_bytes + 512) * (double)stack->size[2] > 4e9;
  TiffFile file;
  bool written = tiff_file_open(&file, atomic->temporary, big ? "w8" : "w");
  for (int64_t z = 0; written && z < stack->size[2]; z++) {
    fill(context, z, slice);
    tiff_file_forget(&file);
    written = write_slice(file.tiff, stack, z == 0, slice);
  }
  /* TIFFClose reports nothing, so errors that a network disk holds back are collected first. */
  const int code = written ? (fsync(TIFFFileno(file.tiff)) == 0 ? 0 : errno) : file.code;
  tiff_file_close(&file);
  free(slice);
  return written && code == 0 ? STATUS_OK : write_error(atomic->path, code, err);
}

Status tiff_write_stack(const char *path, const int64_t size[3], double voxel_m, SliceFiller *fill,
                        const void *context, Error *err) {
  const Stack stack = describe(size, voxel_m);
  AtomicFile atomic;
  TRY(atomic_file_begin(&atomic, path, err));
  return atomic_file_finish(&atomic, write_slices(&atomic, &stack, fill, context, err), err);
}
