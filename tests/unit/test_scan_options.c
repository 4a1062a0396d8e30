/* What each option does to a scan, against brute force. */
#include <png.h>

#include "geometry/scan/load.h"
#include "src/output/slice_pictures.h"
#include "tests/support/scans.h"

static int64_t clamp(int64_t value, int64_t size) {
  return value < 0 ? 0 : value < size ? value : size - 1;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The crop in bins: the mean grey value or, for labels, 0 where most are pore and 1 where most are not. */
static Grey bin_slowly(Grey grey, const ScanOptions *options) {
  const int64_t *begin = options->crop.begin, *end = options->crop.end, bin = options->bin;
  const int64_t block[3] = {bin, bin, bin};
  const Grey binned = grey_random(&(Random){0}, (end[0] - begin[0]) / bin, (end[1] - begin[1]) / bin,
                                  (end[2] - begin[2]) / bin, 0, 0);
  FOR_VOXELS(x, y, z, binned.size) {
    double sum = 0, first = 0;
    FOR_VOXELS(i, j, k, block) {
      double value = *grey_at(grey, begin[0] + x * bin + i, begin[1] + y * bin + j, begin[2] + z * bin + k);
      if (options->label_count) value = value != options->labels[0] && value != options->labels[1];
      if (i + j + k == 0) first = value;
      sum += value;
    }
    const double mean = sum / (double)(bin * bin * bin);
    *grey_at(binned, x, y, z) = !options->label_count ? mean : mean == 0.5 ? first : mean > 0.5;
  }
  return binned;
}

static double median_slowly(Grey grey, int64_t x, int64_t y, int64_t z) {
  double near[27];
  for (int i = 0; i < 27; i++)
    near[i] = *grey_at(grey, clamp(x + i % 3 - 1, grey.size[0]), clamp(y + i / 3 % 3 - 1, grey.size[1]),
                       clamp(z + i / 9 - 1, grey.size[2]));
  qsort(near, 27, sizeof *near, by_value);
  return near[13];
}

static void test_crop_bin_median_and_invert(void **state) {
  (void)state;
  Random random = {11};
  const Grey grey = grey_random(&random, 200, 17, 13, -2, 1);
  const Path path = grey_save_tiff(grey, "a.tif", (TiffForm){.bits = 16, .sample_format = SAMPLEFORMAT_INT});
  for (int trial = 0; trial < 96; trial++) {
    ScanOptions options = options_with_threshold(trial & 1 ? 0.5 : -0.5);
    if (trial & 1) options.threshold_mode = THRESHOLD_NONE, options.label_count = 2;
    options.labels[0] = -2, options.labels[1] = 1;
    options.median = trial & 2;
    options.invert = trial & 4;
    options.bin = 1 + trial % 3;
    for (int axis = 0; axis < 3; axis++) {
      const int64_t length = axis == 0 && trial < 24
                                 ? 64LL * options.bin
                                 : random_between(&random, axis ? 3 : 30, grey.size[axis]);
      options.crop.begin[axis] = random_between(&random, 0, grey.size[axis] - length);
      options.crop.end[axis] = options.crop.begin[axis] + length;
    }
    const Grey binned = bin_slowly(grey, &options);
    Mask *expected = mask_of_noise(&random, binned.size, 0);
    FOR_VOXELS(x, y, z, binned.size) {
      const double value = options.median ? median_slowly(binned, x, y, z) : *grey_at(binned, x, y, z);
      mask_set(expected, x, y, z, (value <= options.threshold) != options.invert);
    }
    Scan scan;
    CHECK_OK(load_scan(path, options, &scan));
    check_same_mask(scan.medium.pore, expected);
    CHECK_RELATIVE(scan.medium.voxel_m, 1e-6 * options.bin, 1e-15);
    scan_release(&scan);
    mask_destroy(expected);
    free(binned.values);
  }
  free(grey.values);
}

static void test_resampling(void **state) {
  (void)state;
  const Grey grey = grey_random(&(Random){2}, 50, 6, 5, 0, 1);
  const Path path = grey_save_tiff(grey, "a.tif", (TiffForm){0});
  ScanOptions options = options_with_threshold(0);
  options.voxel_count = 3;
  memcpy(options.voxel_m, (double[]){3e-6, 2e-6, 4e-6}, sizeof options.voxel_m);
  check_scan_refused(path, options, "--resample");
  options.resample = true;
  Scan scan;
  CHECK_OK(load_scan(path, options, &scan));
  assert_memory_equal(scan.medium.pore->size, ((int64_t[]){75, 6, 10}), sizeof scan.size);
  CHECK_RELATIVE(scan.medium.voxel_m, 2e-6, 1e-15);
  FOR_VOXELS(x, y, z, scan.size)
    assert_int_equal(mask_get(scan.medium.pore, x, y, z), *grey_at(grey, (2 * x + 1) / 3, y, z / 2) == 0);
  scan_release(&scan);
  free(grey.values);
}

static void test_voxel_size_from_metadata(void **state) {
  (void)state;
  const Grey grey = grey_random(&(Random){2}, 5, 4, 3, 0, 1);
  const struct {
    const char *description;
    double resolution, voxel_m;
    const char *words; /* of the origin, or of the refusal */
  } cases[] = {
      {"ImageJ=1.53\nunit=\\u00B5m\nspacing=5.345\n", 0.18709, 5.345e-6, "ImageJ"},
      {"ImageJ=1.53\nunit=mm\nzunit=micron\nspacing=20\n", 50, 20e-6, "ImageJ"},
      {"ImageJ=1.53\nimages=3\nunit=um\n", 1, 1e-6, "ImageJ"},
      {"ImageJ=1.53\nunit=um\n", 1, 0, "no distance between slices"},
      {"ImageJ=1.53\nunit=um\n", 0.2, 0, "no distance between slices"},
      {"ImageJ=1.53\nunit=um\nspacing=2\n", 1, 0, "1 um x 1 um x 2 um"},
      {"ImageJ=1.53\nunit=pixel\nspacing=1\n", 1, 0, "placeholder"},
      {"ImageJ=1.53\nunit=cm\nspacing=0.0352778\n", 72 / 2.54, 0, "placeholder"},
      {"a scanner", 300, 0, "--voxel-size"},
      {"<o:OME xmlns:o='x'><o:Pixels SizeZ='3' PhysicalSizeX='2.5' PhysicalSizeY='2500' "
       "PhysicalSizeYUnit='nm' PhysicalSizeZ='2.5' PhysicalSizeZUnit='&#181;m'/></o:OME>",
       0, 2.5e-6, "OME"},
      {"<OME><Pixels SizeZ='3' PhysicalSizeX='1' PhysicalSizeXUnit='pixel'/></OME>", 0, 0, "--voxel-size"},
      {"<OME><Pixels SizeZ='9'/></OME>", 0, 0, "3 of the 9 pages"}};
  ScanOptions options = options_with_threshold(0);
  options.voxel_count = 0;
  Scan scan;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const Path path = grey_save_tiff(
        grey, "a.tif", (TiffForm){.description = cases[i].description, .resolution = cases[i].resolution});
    if (cases[i].voxel_m == 0) {
      check_scan_refused(path, options, cases[i].words);
      continue;
    }
    CHECK_OK(load_scan(path, options, &scan));
    CHECK_RELATIVE(scan.medium.voxel_m, cases[i].voxel_m, 1e-12);
    assert_non_null(strstr(scan.voxel_origin, cases[i].words));
    scan_release(&scan);
    CHECK_OK(load_scan(path, options_with_threshold(0), &scan));
    assert_int_equal(noticed("--voxel-size 1 um is used"), cases[i].voxel_m != 1e-6);
    scan_release(&scan);
  }
  free(grey.values);
}

static void test_voxel_size_from_headers(void **state) {
  (void)state;
  const Grey grey = grey_random(&(Random){2}, 5, 4, 3, 0, 1);
  const Path nrrd =
      grey_save_flat(grey, "a.nrrd",
                     "NRRD0005\ntype: short\ndimension: 3\nsizes: 5 4 3\nendian: big\nencoding: raw\n"
                     "space directions: (4,-3,0) (3, 4, 0) (0,0,5)\nspace units: \"mm\" \"mm\" \"mm\"\n\n",
                     ENDIAN_BIG, false);
  const Path meta = grey_save_flat(
      grey, "a.mha",
      "DimSize = 5 4 3\nElementType = MET_SHORT\nElementSpacing = 1 1 2\nElementDataFile = LOCAL\n",
      ENDIAN_LITTLE, false);
  ScanOptions options = options_with_threshold(0);
  Scan scan;
  CHECK_OK(load_scan(meta, options, &scan));
  assert_true(noticed("another shape"));
  scan_release(&scan);
  options.voxel_count = 0;
  check_scan_refused(meta, options, "1 x 1 x 2 with no unit");
  CHECK_OK(load_scan(nrrd, options, &scan));
  CHECK_RELATIVE(scan.medium.voxel_m, 5e-3, 1e-15);
  scan_release(&scan);
  free(grey.values);
}

static void test_nothing_is_guessed(void **state) {
  (void)state;
  double values[] = {0, 85, 85, 170, 85, 85, 85, 85};
  const Path path = grey_save_tiff((Grey){{2, 2, 2}, values}, "a.tif", (TiffForm){0});
  ScanOptions options = scan_defaults();
  check_scan_refused(path, options, "0 (12.5 %), 85 (75 %) and 170 (12.5 %); give --pore");
  check_scan_refused(path, options, "--voxel-size");
  options = options_with_threshold(0);
  options.label_count = 2;
  options.labels[1] = 341; /* 85 modulo 256 */
  check_scan_refused(path, options, "not both");
  options.threshold_mode = THRESHOLD_NONE;
  check_scan_refused(path, options, "--pore 341 does not occur");
  options.crop.begin[2] = 1;
  Scan scan;
  CHECK_OK(load_scan(path, options, &scan));
  assert_int_equal(mask_count(scan.medium.pore), 0);
  scan_release(&scan);
  options.label_count = 0;
  options.threshold_mode = THRESHOLD_OTSU;
  check_scan_refused(path, options, "holds only 85");
  options.bin = 3;
  check_scan_refused(path, options, "--bin 3");
  options.crop.end[0] = 3;
  check_scan_refused(path, options, "outside the image");
}

static void test_nan_is_solid(void **state) {
  (void)state;
  double values[] = {0.1, NAN, 0.7, -INFINITY};
  const Path path = grey_save_tiff((Grey){{4, 1, 1}, values}, "a.tif",
                                   (TiffForm){.bits = 32, .sample_format = SAMPLEFORMAT_IEEEFP});
  ScanOptions options = options_with_threshold(0.1);
  for (int invert = 0; invert < 2; invert++) {
    options.invert = invert;
    Scan scan;
    CHECK_OK(load_scan(path, options, &scan));
    assert_int_equal(scan.medium.pore->words[0], invert ? 4 : 9);
    assert_true(noticed("NaN"));
    scan_release(&scan);
  }
}

/* Otsu's threshold also minimises the spread within the two classes. */
static double otsu_slowly(Grey grey, int64_t count) {
  double best = INFINITY, threshold = 0;
  for (int64_t t = 0; t < count; t++) {
    double n[2] = {0, 0}, sum[2] = {0, 0}, squares = 0;
    for (int64_t i = 0; i < count; i++) {
      const int side = grey.values[i] > grey.values[t];
      n[side]++, sum[side] += grey.values[i], squares += grey.values[i] * grey.values[i];
    }
    const double spread = squares - sum[0] * sum[0] / n[0] - sum[1] * sum[1] / n[1];
    if (spread < best) best = spread, threshold = grey.values[t];
  }
  return threshold;
}

static void test_histogram_and_otsu(void **state) {
  (void)state;
  const struct {
    int bits, format;
    int64_t low, high;
  } cases[] = {{8, SAMPLEFORMAT_INT, -100, 120},
               {16, SAMPLEFORMAT_UINT, 9, 65535},
               {32, SAMPLEFORMAT_INT, -5, 5},
               {32, SAMPLEFORMAT_UINT, 0, 9000000},
               {32, SAMPLEFORMAT_IEEEFP, -3000, 3000}};
  ScanOptions options = scan_defaults();
  options.inspect = true;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const Grey grey = grey_random(&(Random){i}, 10, 10, 10, cases[i].low, cases[i].high);
    grey.values[0] = (double)cases[i].low, grey.values[999] = (double)cases[i].high;
    Scan scan;
    CHECK_OK(load_scan(
        grey_save_tiff(grey, "a.tif", (TiffForm){.bits = cases[i].bits, .sample_format = cases[i].format}),
        options, &scan));
    const Histogram *histogram = &scan.histogram;
    assert_true(!scan.medium.pore && scan.medium.voxel_m == 0 && histogram->total == 1000);
    assert_true(histogram->min == grey.values[0] && histogram->max == grey.values[999]);
    assert_int_equal(histogram->exact, cases[i].high < 256);
    int64_t below = 0;
    for (int bin = 0; bin + 1 < histogram->entries; bin++) {
      int64_t expected = 0;
      for (int v = 0; v < 1000; v++) expected += grey.values[v] < histogram->values[bin + 1];
      assert_int_equal(below += histogram->counts[bin], expected);
    }
    const double level = cases[i].bits < 32 ? 0 : (histogram->max - histogram->min) / 65536;
    assert_true(fabs(histogram->otsu - otsu_slowly(grey, 1000)) <= level);
    scan_release(&scan);
    free(grey.values);
  }
}

static void test_slices_show_the_pore(void **state) {
  (void)state;
  const Grey grey = grey_random(&(Random){1}, 6, 4, 3, 200, 200);
  *grey_at(grey, 3, 2, 1) = 0; /* on all three middle planes */
  ScanOptions options = options_with_threshold(100);
  options.inspect = true;
  Scan scan;
  CHECK_OK(load_scan(grey_save_tiff(grey, "a.tif", (TiffForm){0}), options, &scan));
  Sample sample = {.medium = scan.medium, .size = {6, 4, 3}, .cut = scan.cut, .refine = 1};
  memcpy(sample.planes, scan.planes, sizeof scan.planes);
  CHECK_OK(slice_pictures_write(&sample, scratch_path(".").text, &test_error));
  const struct {
    const char *name;
    size_t width, height, column, row;
  } pictures[] = {{"slice_x.png", 600, 450, 375, 225},
                  {"slice_y.png", 600, 300, 350, 150},
                  {"slice_z.png", 600, 400, 350, 250}};
  for (int i = 0; i < 3; i++) {
    static uint8_t rgb[600 * 450][3];
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, scratch_path(pictures[i].name).text));
    assert_true(image.width == pictures[i].width && image.height == pictures[i].height);
    assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    const uint8_t *pore = rgb[pictures[i].row * 600 + pictures[i].column];
    assert_true(pore[2] > pore[0] + 100 && rgb[0][0] == 255 && rgb[0][2] == 255);
  }
  scan_release(&scan);
  free(grey.values);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_crop_bin_median_and_invert), cmocka_unit_test(test_resampling),
      cmocka_unit_test(test_voxel_size_from_metadata),   cmocka_unit_test(test_voxel_size_from_headers),
      cmocka_unit_test(test_nothing_is_guessed),         cmocka_unit_test(test_nan_is_solid),
      cmocka_unit_test(test_histogram_and_otsu),         cmocka_unit_test(test_slices_show_the_pore),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
