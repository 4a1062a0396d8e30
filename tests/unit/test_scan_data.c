/* Public scans and libtiff's sample images, against figures from tifffile, Pillow and libtiff. */
#include <stdio.h>

#include "geometry/scan/load.h"
#include "io/volume.h"
#include "io/volume/scanner_header.h"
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
      CHECK_THAT(test_messages.items[n].level == LEVEL_NOTICE ||
                     !strcmp(test_messages.items[n].code,
                             "threshold_far"), /* the bone's published threshold is low */
                 "%s: %s", files[i].name, test_messages.items[n].text);
    scan_release(&scan);
  }
  check_scan_refused(shared_path("data/rock/imperial/berea.zip"), scan_defaults(), "unzip");
  const Path cement = shared_path("data/grey/cement/cement_128x128x128.tif");
  check_scan_refused(cement, scan_defaults(), "states no voxel size");
  ScanOptions options = options_with_threshold(0);
  options.threshold_mode = THRESHOLD_NONE;
  options.label_count = 1;
  options.labels[0] = 75;
  check_scan_refused(cement, options, "grey scan");
}

/* Checks a volume's size and spacing, and gives the sum of each slice. Returns the sum of all. */
static double sum_slices(const char *name, const int64_t size[3], const double spacing[3], double *sums,
                         VolumeInfo *info) {
  Volume *volume = NULL;
  VolumeReader *reader = NULL;
  CHECK_OK(volume_open(shared_path(name).text, &(RawLayout){0}, &volume, NULL, &test_error));
  CHECK_OK(volume_reader_create(volume, &reader, &test_error));
  *info = *volume_info(volume);
  assert_memory_equal(info->size, size, sizeof info->size);
  for (int axis = 0; axis < 3; axis++)
    CHECK_RELATIVE(info->voxel_m[axis] + info->bare_spacing[axis], spacing[axis], 1e-6);
  static double stored[154 * 154], values[154 * 154];
  double total = 0;
  for (int64_t z = 0; z < size[2]; z++) {
    CHECK_OK(volume_read(reader, &(Box){{0, 0, 0}, {size[0], size[1], size[2]}}, z, stored, &test_error));
    scalars_to_double(info->type, stored, size[0] * size[1], values);
    sums[z] = 0;
    for (int64_t i = 0; i < size[0] * size[1]; i++) sums[z] += values[i];
    total += sums[z];
  }
  volume_reader_destroy(reader);
  volume_close(volume);
  return total;
}

static void test_amira_samples(void **state) {
  (void)state;
  const struct {
    const char *name;
    int64_t size[3];
    double spacing[3], sum;
  } files[] = {{"data/formats/amira_nat/LHMask.Labels.rle.am", {50, 50, 50}, {1.4, 1.4, 1.4}, 28669},
               {"data/formats/amira_nat/LHMask.zip.am", {50, 50, 50}, {1.4, 1.4, 1.4}, 28669},
               {"data/formats/amira_nat/AL-a_M.am", {154, 154, 87}, {2.059665, 2.059665, 2.144395}, 279721},
               {"data/formats/amira_nat/VerySmallLabelField.am", {2, 2, 1}, {0.5, 0.5, 0}, 0}};
  double sums[4][87];
  VolumeInfo info;
  for (int i = 0; i < 4; i++) {
    CHECK_RELATIVE(sum_slices(files[i].name, files[i].size, files[i].spacing, sums[i], &info), files[i].sum,
                   0);
    assert_true(info.voxel_m[0] == 0);
  }
  for (int z = 0; z < 50; z++) CHECK_RELATIVE(sums[0][z], sums[1][z], 0);
  ScanOptions options = scan_defaults();
  options.inspect = true;
  Scan scan;
  CHECK_OK(load_scan(shared_path("data/formats/amira_ahds/testscalar.am"), options, &scan));
  assert_memory_equal(scan.size, ((int64_t[]){4, 6, 8}), sizeof scan.size);
  assert_true(scan.histogram.min == -3 && scan.histogram.max == 3);
  scan_release(&scan);
}

static void test_dicom_samples(void **state) {
  (void)state;
  const double expected[] = {244550, 252443, 251180, 213780, 171447};
  double sums[5];
  VolumeInfo info;
  sum_slices("data/formats/dicom/CT5N", (int64_t[]){16, 16, 5}, (double[]){0.488281e-3, 0.488281e-3, 2.5e-3},
             sums, &info);
  for (int z = 0; z < 5; z++) CHECK_RELATIVE(sums[z], expected[z], 0);
  assert_true(info.type == SCALAR_INT16 && info.calibration.offset == -1024 && info.calibration.slope == 1);
  check_scan_refused(shared_path("data/formats/dicom/CT2"), scan_defaults(), "unevenly spaced");
}

static void test_scanner_headers(void **state) {
  (void)state;
  const struct {
    const char *name;
    int64_t size[3], projections;
    double voxel_m;
  } files[] = {
      {"data/formats/scanner_headers/DRP_P21_3_rec.log", {944, 944, 1428}, 471, 19.79772e-6},
      {"data/formats/scanner_headers/FEG230530_409.pcr", {456, 531, 1951}, 1300, 0.0102906534448266e-3},
      {"data/formats/scanner_headers/Lego_alignment test_1.xtekct", {1000, 1000, 814}, 1570, 0.02e-3}};
  ScannerHeader headers[3];
  for (int i = 0; i < 3; i++) {
    CHECK_OK(scanner_header_read(shared_path(files[i].name).text, scanner_kind(files[i].name), &headers[i],
                                 &test_error));
    assert_string_equal(headers[i].problem.message, "");
    assert_memory_equal(headers[i].size, files[i].size, sizeof files[i].size);
    assert_int_equal(headers[i].projections, files[i].projections);
    for (int axis = 0; axis < 3; axis++)
      CHECK_RELATIVE(headers[i].spacing[axis] * headers[i].unit_m, files[i].voxel_m, 1e-15);
  }
  assert_true(headers->first == 27 && headers->last == 1454);
  assert_int_equal(scanner_claim(headers, "DRP_P21_3_rec00000027.bmp"), 2);
  assert_int_equal(scanner_claim(headers, "DRP_P21_3~0000000027.tif"), 0);
  ScannerData data;
  CHECK_OK(scanner_data_read(shared_path(files[1].name).text, SCANNER_PHOENIX, &data, &test_error));
  assert_string_equal(data.name, "FEG230530_409.vol");
  assert_int_equal(data.type, SCALAR_UINT16);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_libtiff_samples), cmocka_unit_test(test_scans),
      cmocka_unit_test(test_amira_samples),   cmocka_unit_test(test_dicom_samples),
      cmocka_unit_test(test_scanner_headers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
