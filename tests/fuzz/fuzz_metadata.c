/* Any text as a TIFF's description (ImageJ, OME or tifffile) gives counts that can be multiplied, and voxel
 * sizes that are lengths or absent. */
#include <math.h>

#include "io/volume/tiff_metadata.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  char *text = fuzz_text(bytes, length);
  const FuzzFile file = fuzz_file(bytes, 0);
  TiffFile tiff;
  REQUIRE(tiff_file_open(&tiff, file.path, "w") && TIFFSetField(tiff.tiff, TIFFTAG_IMAGEDESCRIPTION, text) &&
          TIFFSetField(tiff.tiff, TIFFTAG_XRESOLUTION, 0.25) &&
          TIFFSetField(tiff.tiff, TIFFTAG_YRESOLUTION, 0.25));
  TiffMetadata metadata;
  VolumeInfo info = {.type = SCALAR_UINT8};
  Error err = {""};
  if (succeeded(tiff_metadata(tiff.tiff, length % 2 ? 1 : 3, &metadata, &info, &err), &err)) {
    REQUIRE(metadata.pages >= 0 && metadata.channels >= 1 && metadata.slices >= 1 && metadata.frames >= 1);
    for (int axis = 0; axis < 3; axis++) REQUIRE(isfinite(info.voxel_m[axis]) && info.voxel_m[axis] >= 0);
  }
  tiff_file_close(&tiff);
  close(file.descriptor);
  free(text);
  return 0;
}
