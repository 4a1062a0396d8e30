#include "base/random.h"
#include "geometry/slabs.h"
#include "tests/support/check.h"

enum { SLICE_LIMIT = 200, RANK_LIMIT = 16 };

/* No cut can be further than a slice from its ideal place, beyond the allowance for whole blocks. */
static void test_cuts_cover_the_slices_in_nearly_equal_shares(void **state) {
  (void)state;
  Random random = {9};
  for (int trial = 0; trial < 2000; trial++) {
    const int ranks = (int)random_between(&random, 1, RANK_LIMIT);
    const int64_t slices = random_between(&random, ranks, SLICE_LIMIT), most = trial % 2 ? 1000000 : 50;
    int64_t counts[SLICE_LIMIT], cuts[RANK_LIMIT + 1], total = 0;
    for (int64_t z = 0; z < slices; z++)
      total += counts[z] = random_between(&random, 0, 3) ? random_between(&random, 0, most) : 0;
    slabs_choose_cuts(counts, slices, ranks, cuts);
    assert_int_equal(cuts[0], 0);
    assert_int_equal(cuts[ranks], slices);
    for (int rank = 0; rank < ranks; rank++) {
      assert_true(cuts[rank] < cuts[rank + 1]);
      int64_t share = 0;
      for (int64_t z = cuts[rank]; z < cuts[rank + 1]; z++) share += counts[z];
      assert_true(share <= (total / ranks + most) * 51 / 50 + SLAB_SLACK);
    }
  }
}

static void test_fetched_slices_wrap_round(void **state) {
  (void)state;
  Mask *mask = NULL, *slices = NULL;
  CHECK_OK(mask_create((int64_t[3]){5, 1, 5}, &mask, &test_error));
  for (int z = 0; z < 5; z++) mask_set(mask, z, 0, z, true);
  CHECK_OK(slabs_fetch(mask, (Range){-2, 6}, &slices, &test_error));
  assert_int_equal(mask_count(slices), 8);
  for (int z = 0; z < 8; z++) assert_true(mask_get(slices, (z + 3) % 5, 0, z));
  mask_destroy(mask);
  mask_destroy(slices);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_cuts_cover_the_slices_in_nearly_equal_shares),
                                     cmocka_unit_test(test_fetched_slices_wrap_round)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
