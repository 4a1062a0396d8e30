/* Word-wide operations on masks, against the same thing done a voxel at a time. */
#include "tests/support/scans.h"

static const int64_t WIDTHS[] = {1, 2, 63, 64, 65, 128, 150};
enum { WIDTH_COUNT = sizeof WIDTHS / sizeof *WIDTHS };

static void test_count_invert_and_refine(void **state) {
  (void)state;
  Random random = {1};
  for (int i = 0; i < 3 * WIDTH_COUNT; i++) {
    Mask *mask = mask_of_noise(&random, (int64_t[]){WIDTHS[i / 3], 3, 2}, random_uniform(&random)),
         *fine = NULL;
    const int factor = 1 + i % 3;
    int64_t count = 0;
    FOR_VOXELS(x, y, z, mask->size) count += mask_get(mask, x, y, z);
    assert_int_equal(mask_count(mask), count);
    CHECK_OK(mask_refine(mask, factor, &fine, &test_error));
    assert_int_equal(mask_count(fine), count * factor * factor * factor);
    mask_invert(mask);
    assert_int_equal(mask_count(mask), mask_voxels(mask) - count);
    FOR_VOXELS(x, y, z, fine->size)
      assert_true(mask_get(fine, x, y, z) != mask_get(mask, x / factor, y / factor, z / factor));
    mask_destroy(mask);
    mask_destroy(fine);
  }
}

static void test_fill_and_find(void **state) {
  (void)state;
  Random random = {2};
  for (int trial = 0; trial < 500; trial++) {
    const int64_t width = WIDTHS[trial % WIDTH_COUNT], size[3] = {width, 1, 1};
    const int64_t begin = random_between(&random, 0, width), end = random_between(&random, begin, width);
    const bool pore = trial & 1;
    Mask *mask = mask_of_noise(&(Random){trial}, size, 0.5),
         *expected = mask_of_noise(&(Random){trial}, size, 0.5);
    mask_row_fill(mask->words, begin, end, pore);
    for (int64_t x = begin; x < end; x++) mask_set(expected, x, 0, 0, pore);
    check_same_mask(mask, expected);
    int64_t found = begin;
    while (found < width && mask_get(mask, found, 0, 0) == pore) found++;
    assert_int_equal(mask_row_find(mask, mask->words, begin, !pore), found);
    mask_destroy(mask);
    mask_destroy(expected);
  }
}

static void test_impossible_sizes(void **state) {
  (void)state;
  Mask *mask = NULL;
  CHECK_REFUSED(mask_create((int64_t[]){4, 0, 4}, &mask, &test_error), STATUS_INPUT, "along y");
  CHECK_REFUSED(mask_create((int64_t[]){SIDE_LIMIT, SIDE_LIMIT, SIDE_LIMIT}, &mask, &test_error),
                STATUS_MACHINE, "GB");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_count_invert_and_refine),
      cmocka_unit_test(test_fill_and_find),
      cmocka_unit_test(test_impossible_sizes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
