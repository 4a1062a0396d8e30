/* One volume, saved in every supported form, reads back the same; faulty files are refused with the cause. */
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "geometry/scan/load.h"
#include "io/atomic_file.h"
#include "src/output/sample_files.h"
#include "tests/support/scans.h"

enum { NX = 70, NY = 21, NZ = 11 };
#define MHD "NDims = 3\nDimSize = 70 21 11\nElementType = MET_USHORT\n"
#define NRRD "NRRD0004\n# a comment\ntype: unsigned short\ndimension: 3\nsizes: 70 21 11\n"

static Grey sample(int64_t low, int64_t high) {
  return grey_random(&(Random){7}, NX, NY, NZ, low, high);
}

static Grey page_of(Grey grey, int64_t z) {
  return (Grey){{grey.size[0], grey.size[1], 1}, grey_at(grey, 0, 0, z)};
}

/* Every sample, through rectangles of pages in random order, and then the mask. */
static void check_reads_as(Path path, RawLayout raw, Grey grey) {
  Volume *volume = NULL;
  VolumeReader *reader = NULL;
  CHECK_OK(volume_open(path.text, &raw, &volume, &test_messages, &test_error));
  CHECK_OK(volume_reader_create(volume, &reader, &test_error));
  assert_memory_equal(volume_info(volume)->size, grey.size, sizeof grey.size);
  Random random = {3};
  for (int trial = 0; trial < 30; trial++) {
    const int64_t x = random_between(&random, 0, NX - 1), y = random_between(&random, 0, NY - 1);
    const int64_t z = random_between(&random, 0, NZ - 1);
    const int64_t size[3] = {random_between(&random, 1, NX - x), random_between(&random, 1, NY - y), 1};
    double stored[NX * NY], values[NX * NY];
    CHECK_OK(volume_read(reader, &(Box){{x, y, 0}, {x + size[0], y + size[1], 0}}, z, stored, &test_error));
    scalars_to_double(volume_info(volume)->type, stored, size[0] * size[1], values);
    FOR_VOXELS(i, j, k, size) {
      CHECK_THAT(values[j * size[0] + i] == *grey_at(grey, x + i, y + j, z), "%s, %s: a sample differs",
                 volume_info(volume)->format, volume_info(volume)->stored);
    }
  }
  volume_reader_destroy(reader);
  volume_close(volume);
  ScanOptions options = options_with_threshold(0.5);
  options.raw = raw;
  Scan scan;
  CHECK_OK(load_scan(path, options, &scan));
  FOR_VOXELS(x, y, z, grey.size)
    assert_int_equal(mask_get(scan.medium.pore, x, y, z), *grey_at(grey, x, y, z) <= 0.5);
  scan_release(&scan);
}

static void check_form(TiffForm form, int64_t low, int64_t high) {
  const Grey grey = sample(low, high);
  check_reads_as(grey_save_tiff(grey, "form.tif", form), (RawLayout){0}, grey);
  free(grey.values);
}

static void test_every_sample_width(void **state) {
  (void)state;
  for (int bits = 1; bits <= 64; bits += bits < 32 ? 1 : 32) {
    const int64_t half = 1LL << (bits < 64 ? bits - 1 : 50);
    check_form((TiffForm){.bits = bits, .mode = "wb", .strip_rows = 4}, 0, 2 * half - 1);
    check_form((TiffForm){.bits = bits, .sample_format = SAMPLEFORMAT_INT, .tile = 16}, -half, half - 1);
    if (bits >= 16 && bits % 8 == 0)
      check_form((TiffForm){.bits = bits, .sample_format = SAMPLEFORMAT_IEEEFP, .mode = "wb"}, -999, 999);
  }
}

static void test_every_tiff_layout(void **state) {
  (void)state;
  const TiffForm forms[] = {{.mode = "w8", .compression = COMPRESSION_LZW, .strip_rows = 5},
                            {.compression = COMPRESSION_ADOBE_DEFLATE, .tile = 32},
                            {.compression = COMPRESSION_PACKBITS},
                            {.compression = COMPRESSION_ZSTD, .bits = 16},
                            {.photometric = PHOTOMETRIC_PALETTE, .bits = 4},
                            {.samples = 2},
                            {.samples = 2, .planar = true, .strip_rows = 8},
                            {.samples = 3, .bits = 16, .mode = "wb"},
                            {.samples = 4, .planar = true, .tile = 16},
                            {.description = "ImageJ=1.54f\nimages=11\nframes=11\n"},
                            {.description = "ImageJ=1.11a\nimages=11\nchannels=11\n"}};
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) check_form(forms[i], 0, 3);
  check_form((TiffForm){.bits = 1, .compression = COMPRESSION_CCITTFAX4}, 0, 1);
}

static void test_thumbnails_are_skipped_but_other_sizes_refused(void **state) {
  (void)state;
  const Grey grey = sample(0, 3), small = {{8, 8, 1}, grey.values};
  grey_save_tiff(small, "thumb.tif", (TiffForm){.thumbnail = true});
  grey_save_tiff(grey, "thumb.tif", (TiffForm){.mode = "a"});
  const Path path = grey_save_tiff(small, "thumb.tif", (TiffForm){.mode = "a", .thumbnail = true});
  check_reads_as(path, (RawLayout){0}, grey);
  grey_save_tiff(small, "thumb.tif", (TiffForm){.mode = "a"});
  check_scan_refused(path, options_with_threshold(0), "8 x 8 of uint8, but page 0 is 70 x 21");
  free(grey.values);
}

static void check_refused_wherever_cut(Path path) {
  struct stat file;
  assert_int_equal(stat(path.text, &file), 0);
  for (off_t length = file.st_size - 1; length > 200; length -= file.st_size - length < 300 ? 1 : 211) {
    assert_int_equal(truncate(path.text, length), 0);
    check_scan_refused(path, options_with_threshold(0), "truncated");
  }
}

static void test_one_directory_stack_and_truncation(void **state) {
  (void)state;
  const Grey grey = sample(0, 3);
  const TiffForm form = {.mode = "wb", .bits = 16, .description = "ImageJ=1.53q\nimages=11\nslices=11\n"};
  const Path path = grey_save_tiff((Grey){{NX, (int64_t)NY * NZ, 1}, grey.values}, "one.tif", form);
  TIFF *tiff = TIFFOpen(path.text, "r+c"); /* one tall strip, of which the directory then claims a page */
  assert_true(TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, NY) && TIFFRewriteDirectory(tiff));
  TIFFClose(tiff);
  check_reads_as(path, (RawLayout){0}, grey);
  check_scan_refused(grey_save_tiff(page_of(grey, 0), "short.tif", form), options_with_threshold(0),
                     "truncated");
  check_refused_wherever_cut(grey_save_tiff(grey, "cut.tif", (TiffForm){0}));
  check_refused_wherever_cut(
      grey_save_flat(grey, "cut.nrrd", NRRD "endian: big\nencoding: gzip\n\n", ENDIAN_BIG, true));
  free(grey.values);
}

static void test_folder_of_slices(void **state) {
  (void)state;
  const Grey grey = sample(0, 3);
  const TiffForm plain = {0};
  const Path folder = scratch_path("slices");
  ScanOptions options = options_with_threshold(0);
  CHECK_OK(folder_create(folder.text, &test_error));
  check_scan_refused(folder, options, "no .tif");
  for (int z = 0; z < NZ; z++) {
    char name[64];
    snprintf(name, sizeof name, "slices/plug2_rec%d_8bit.%s", z + 3, z % 2 ? "tif" : "TIFF");
    grey_save_tiff(page_of(grey, z), name, plain);
  }
  scratch_file("slices/plug2_rec_spr.tif", "preview", 7);
  scratch_file("slices/._plug2_rec4_8bit.tif", "fork", 4);
  check_reads_as(folder, (RawLayout){0}, grey);
  assert_true(noticed("plug2_rec_spr.tif"));
  const Path twin = grey_save_tiff(page_of(grey, 0), "slices/plug2_rec04_8bit.tif", plain);
  check_scan_refused(folder, options, "slice 4 twice");
  assert_int_equal(remove(twin.text), 0);
  const Path odd = grey_save_tiff(page_of(grey, 0), "slices/plug2_rec4_8bit.tif", (TiffForm){.bits = 16});
  check_scan_refused(folder, options, "plug2_rec4_8bit.tif) is 70 x 21 of uint16");
  grey_save_tiff(grey, "slices/plug2_rec4_8bit.tif", plain);
  check_scan_refused(folder, options, "several pages");
  options.crop.begin[2] = 2; /* a crop never opens the faulty slice */
  Scan scan;
  CHECK_OK(load_scan(folder, options, &scan));
  scan_release(&scan);
  assert_int_equal(remove(odd.text), 0);
  check_scan_refused(folder, options, "slice 4 is missing");
  scratch_file("slices/projection0.tif", "", 0);
  scratch_file("slices/projection1.tif", "", 0);
  check_scan_refused(folder, options, "more than one series");
  free(grey.values);
}

static Path text_file(const char *name, const char *text) {
  return scratch_file(name, text, strlen(text));
}

static void test_raw_metaimage_and_nrrd(void **state) {
  (void)state;
  const Grey grey = sample(0, 3);
  const RawLayout none = {0};
  const Path raw = grey_save_flat(grey, "big data.raw", "", ENDIAN_BIG, false);
  grey_save_flat(grey, "after.raw", "12345", ENDIAN_LITTLE, false);
  grey_save_flat(grey, "data.gz", "", ENDIAN_LITTLE, true);
  check_reads_as(raw, (RawLayout){{NX, NY, NZ}, SCALAR_INT16, ENDIAN_BIG}, grey);
  const char *const detached[][2] = {
      {"a.mhd", MHD "ElementByteOrderMSB = True\nElementDataFile = big data.raw"},
      {"a.MHD",
       "\xef\xbb\xbfndims=3\r\n\r\ndimsize =\t70  21 11 \r\nElementType = met_short\r\nHeaderSize = "
       "-1\r\nElementDataFile = after.raw\r\n"},
      {"a.mhd", MHD "HeaderSize = 5\nElementDataFile = after.raw\n"},
      {"a.mhd", MHD "CompressedData = True\nElementDataFile = data.gz\n"},
      {"a.nhdr", NRRD "endian: big\r\nencoding: raw\r\nnote:=a: b\r\ndatafile: big data.raw\r\n"},
      {"a.nhdr", NRRD "endian: little\nencoding: raw\nbyte skip: 5\ndata file: after.raw\n"},
      {"a.nhdr", NRRD "endian: little\nencoding: gz\ndata file: ./data.gz\n\n"}};
  for (size_t i = 0; i < sizeof detached / sizeof *detached; i++)
    check_reads_as(text_file(detached[i][0], detached[i][1]), none, grey);
  check_reads_as(grey_save_flat(grey, "a.mha", MHD "ElementDataFile = LOCAL\n", ENDIAN_LITTLE, false), none,
                 grey);
  check_reads_as(grey_save_flat(grey, "a.nrrd", NRRD "endian: big\nencoding: gzip\n\n", ENDIAN_BIG, true),
                 none, grey);
  char list[512] = MHD "CompressedData = True\nElementDataFile = LIST\n";
  for (int z = 0; z < NZ; z++) { /* each slice as a zlib stream */
    uint16_t page[NX * NY];
    uint8_t packed[2 * sizeof page];
    uLongf length = sizeof packed;
    for (int i = 0; i < NX * NY; i++) page[i] = (uint16_t)grey_at(grey, 0, 0, z)[i];
    assert_int_equal(compress(packed, &length, (const Bytef *)page, sizeof page), Z_OK);
    const char name[] = {(char)('k' + z), '\0'};
    scratch_file(name, packed, length);
    snprintf(list + strlen(list), sizeof list - strlen(list), "%s\n", name);
  }
  check_reads_as(text_file("list.mhd", list), none, grey);
  free(grey.values);
}

static void test_faulty_files(void **state) {
  (void)state;
  const Grey grey = sample(0, 3);
  ScanOptions options = options_with_threshold(0);
  const Path raw = grey_save_flat(grey, "v.raw", "", ENDIAN_BIG, false);
  grey_save_flat(grey, "v.gz", "", ENDIAN_BIG, true);
  const char *const faults[][3] = {
      {"a.tif", "", "is empty"},
      {"a.tif", "<html>", "not a TIFF"},
      {"a.zip", "PK\3\4", "unzip it"},
      {"a.mhd", MHD, "no 'ElementDataFile'"},
      {"a.mhd", MHD "ElementDataFile = gone.raw", "gone.raw: No such file"},
      {"a.mhd", MHD "DimSize = 1 2 3", "DimSize twice"},
      {"a.mhd", MHD "ElementNumberOfChannels = 3", "one channel"},
      {"a.mhd", MHD "CompressedData = True\nElementDataFile = v.raw", "damaged"},
      {"a.mhd", "NDims = 4", "one channel at one time"},
      {"a.mhd", "DimSize = 70,21,11", "'70,21,11'"},
      {"a.mhd", "DimSize = 70 21 10\nElementType = MET_SHORT\nElementDataFile = v.raw", "should hold 29400"},
      {"a.mhd", "DimSize = 70 21 10\nElementType = MET_SHORT\nCompressedData = True\nElementDataFile = v.gz",
       "more samples"},
      {"a.mhd", "DimSize = 9999999 1 1\nElementType = MET_SHORT\nElementDataFile = v.raw", "the range is"},
      {"a.nhdr", NRRD "encoding: raw\ndata file: v.raw", "no 'endian'"},
      {"a.nhdr", NRRD "encoding: bzip2", "raw or gzip"}};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    check_scan_refused(text_file(faults[i][0], faults[i][1]), options, faults[i][2]);
  check_scan_refused(scratch_path("absent.tif"), options, "No such file");
  const char *const hyperstacks[] = {"ImageJ=1.53\nimages=22\nchannels=2\nslices=11\n",
                                     "{\"shape\": [2, 11, 21, 70]}",
                                     "<OME><Image><Pixels SizeZ='11' SizeC='1' SizeT='2'/></Image></OME>"};
  for (int i = 0; i < 3; i++)
    check_scan_refused(grey_save_tiff(grey, "h.tif", (TiffForm){.description = hyperstacks[i]}), options,
                       "hyperstack");
  check_scan_refused(raw, options, "--raw-shape");
  options.raw = (RawLayout){{NX, NY, NZ}, SCALAR_UINT16, ENDIAN_UNSTATED};
  check_scan_refused(raw, options, "--raw-endian");
  options.raw.type = SCALAR_UINT8;
  check_scan_refused(raw, options, "holds 32340 bytes");
  free(grey.values);
}

static void test_written_mask_reads_back(void **state) {
  (void)state;
  Mask *mask = mask_of_noise(&(Random){5}, (int64_t[]){700, 400, 3}, 0.3); /* two strips a page */
  const Path path = scratch_path("mask.tif");
  ScanOptions options = scan_defaults();
  options.label_count = 1;
  const double sizes_m[] = {3.3e-9, 5.345e-6, 1.0 / 3000, 0.0254 / 96, 0.07};
  for (int i = 0; i < 5; i++) {
    Scan scan;
    CHECK_OK(mask_write_tiff(mask, sizes_m[i], path.text, &test_error));
    CHECK_OK(load_scan(path, options, &scan));
    check_same_mask(scan.medium.pore, mask);
    CHECK_RELATIVE(scan.medium.voxel_m, sizes_m[i], 1e-13);
    scan_release(&scan);
  }
  assert_int_equal(remove(path.text), 0);
  struct rlimit before;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
  signal(SIGXFSZ, SIG_IGN);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, before.rlim_max}), 0);
  const Status full = mask_write_tiff(mask, 1e-6, path.text, &test_error);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
  CHECK_REFUSED(full, STATUS_MACHINE, "free some disk space");
  assert_int_equal(access(path.text, F_OK), -1);
  mask_destroy(mask);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_every_sample_width),
      cmocka_unit_test(test_every_tiff_layout),
      cmocka_unit_test(test_thumbnails_are_skipped_but_other_sizes_refused),
      cmocka_unit_test(test_one_directory_stack_and_truncation),
      cmocka_unit_test(test_folder_of_slices),
      cmocka_unit_test(test_raw_metaimage_and_nrrd),
      cmocka_unit_test(test_faulty_files),
      cmocka_unit_test(test_written_mask_reads_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
