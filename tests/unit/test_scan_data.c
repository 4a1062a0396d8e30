/* Public scans and libtiff's sample images, against figures from tifffile, Pillow and libtiff. */
#include <stdio.h>

#include "geometry/scan/load.h"
#include "tests/support/scans.h"

static Path libtiff_sample(const char *name) {
  char relative[128];
  snprintf(relative, sizeof relative, "data/tiff/libtiff/%s", name);
  return shared_path(relative);
}

static void test_libtiff_samples(void **state) {
  (void)state;
  const struct {
    const char *name;
    int64_t width, height;
    double max, sum;
  } files[] = {{"minisblack-1c-16b.tiff", 157, 151, 58955, 733126239},
               {"minisblack-1c-8b.tiff", 157, 151, 229, 2840893},
               {"minisblack-2c-8b-alpha.tiff", 64, 64, 152, 244225}, /* of the grey plane alone */
               {"miniswhite-1c-1b.tiff", 157, 151, 1, 11854},
               {"palette-1c-1b.tiff", 157, 151, 1, 11853},
               {"palette-1c-4b.tiff", 157, 151, 15, 173645},
               {"palette-1c-8b.tiff", 157, 151, 255, 2876948},
               {"lzw-single-strip.tiff", 7795, 3122, 1, 518367},
               {"testfax4.tiff", 2453, 3369, 1, 859786},
               {"test_float64_predictor2_be_lzw.tif", 20, 20, 255, 50706}};
  ScanOptions options = scan_defaults();
  options.inspect = true;
  for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
    Scan scan;
    CHECK_OK(load_scan(libtiff_sample(files[i].name), options, &scan));
    assert_memory_equal(scan.size, ((int64_t[]){files[i].width, files[i].height, 1}), sizeof scan.size);
    double sum = 0;
    for (int64_t at = 0; at < files[i].width * files[i].height; at++) sum += scan.planes[2].values[at];
    CHECK_RELATIVE(sum, files[i].sum, 0);
    CHECK_RELATIVE(scan.histogram.max, files[i].max, 0);
    assert_true(scan.medium.voxel_m == 0);
    scan_release(&scan);
  }
  const char *const colour[] = {"rgb-3c-16b.tiff", "rgb-3c-8b.tiff", "quad-lzw-compat.tiff",
                                "quad-tile.jpg.tiff"};
  for (int i = 0; i < 4; i++) check_scan_refused(libtiff_sample(colour[i]), options, "colour image");
}

static void test_scans(void **state) {
  (void)state;
  const struct {
    const char *name;
    int64_t size[3];
    double threshold;
    int64_t at_most; /* voxels at or below it */
  } files[] = {{"data/foam/uintah_ct_foam/foam_ct.tif", {204, 204, 160}, 0, 6277668},
               {"data/grey/bone_slices/slices", {200, 200, 200}, 63, 6177565},
               {"data/grey/cement/cement_128x128x128.tif", {128, 128, 128}, 75, 360409},
               {"data/rock/bentheimer/bentheimer_240.tif", {240, 240, 240}, 0, 11242355},
               {"data/rock/chfem_fibres/fibers_100x100x10.tif", {100, 100, 10}, 0, 46429},
               {"data/rock/chfem_fibres/fibers_100x100x10.raw", {100, 100, 10}, 0, 46429},
               {"data/rock/poremaps/bcc_100.raw", {100, 100, 100}, 0, 300306},
               {"data/rock/poremaps/fcc_100.raw", {100, 100, 100}, 0, 301196},
               {"data/rock/poremaps/duct_24x14x50.raw", {24, 14, 50}, 0, 10000},
               {"data/rock/poremaps/tube_54x54x50.raw", {54, 54, 50}, 0, 98800},
               {"data/tiff/imagej_stack/3_fractures.tif", {100, 100, 100}, 0, 898100},
               {"data/tiff/taufactor/electrode.tiff", {256, 256, 256}, 85, 14267071}};
  for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
    ScanOptions options = options_with_threshold(files[i].threshold);
    if (strstr(files[i].name, ".raw")) options.raw.type = SCALAR_UINT8;
    if (options.raw.type) memcpy(options.raw.size, files[i].size, sizeof options.raw.size);
    Scan scan;
    CHECK_OK(load_scan(shared_path(files[i].name), options, &scan));
    assert_memory_equal(scan.medium.pore->size, files[i].size, sizeof scan.size);
    assert_int_equal(mask_count(scan.medium.pore), files[i].at_most);
    assert_true(scan.file.voxel_m[0] == 0);
    for (int n = 0; n < test_messages.count; n++)
      CHECK_THAT(test_messages.items[n].level == LEVEL_NOTICE, "%s: %s", files[i].name,
                 test_messages.items[n].text);
    scan_release(&scan);
  }
  check_scan_refused(shared_path("data/rock/imperial/berea.zip"), scan_defaults(), "unzip");
  const Path cement = shared_path("data/grey/cement/cement_128x128x128.tif");
  check_scan_refused(cement, scan_defaults(), "Otsu's threshold at 75; give --threshold");
  ScanOptions options = options_with_threshold(0);
  options.threshold_mode = THRESHOLD_NONE;
  options.label_count = 1;
  options.labels[0] = 75;
  check_scan_refused(cement, options, "grey scan");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_libtiff_samples),
      cmocka_unit_test(test_scans),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
