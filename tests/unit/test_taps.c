/* The drop and the gradient, read off made-up profiles in random ducts. */
#include "base/random.h"
#include "src/solver/taps.h"
#include "tests/support/check.h"

enum { MOST_PLANES = 256, TRIALS = 2000 };

static Duct draw_duct(Random *random, int64_t length, int64_t least_buffer) {
  Duct duct = {.length = length, .period = length, .wetted_diameter = 1 + 30 * random_uniform(random)};
  duct.plan.run_in = random_between(random, least_buffer, 5);
  duct.plan.run_out = random_between(random, least_buffer, 5);
  return duct;
}

/* Falls by 3 a voxel. NaN beyond the duct shows any reading from there. */
static double *draw_line(const Duct *duct, double planes[MOST_PLANES]) {
  for (int64_t i = 0; i < MOST_PLANES; i++)
    planes[i] = i >= 8 && i < 8 + duct_planes(duct) ? 900 - 3 * (double)i : NAN;
  return planes + 8;
}

static void test_an_even_fall_is_read_exactly(void **state) {
  (void)state;
  Random random = {1};
  for (int trial = 0; trial < TRIALS; trial++) {
    const Duct duct = draw_duct(&random, 2 + trial % 100, 0);
    double planes[MOST_PLANES];
    const double *profile = draw_line(&duct, planes);
    CHECK_RELATIVE(taps_drop(&duct, profile), 3 * (double)duct.length, 1e-12);
    CHECK_RELATIVE(taps_gradient(&duct, profile), 3, 1e-12);
  }
}

static void test_losses_at_the_faces_count_in_the_drop_alone(void **state) {
  (void)state;
  Random random = {2};
  for (int trial = 0; trial < TRIALS; trial++) {
    const Duct duct = draw_duct(&random, 5 + trial % 100, 2);
    double planes[MOST_PLANES], *profile = draw_line(&duct, planes);
    for (int64_t i = 0; i <= duct.plan.run_in; i++) profile[i] += 7;
    for (int64_t i = duct.plan.run_in + duct.length - 1; i < duct_planes(&duct); i++) profile[i] -= 4;
    CHECK_RELATIVE(taps_drop(&duct, profile), 3 * (double)duct.length + 11, 1e-12);
    CHECK_RELATIVE(taps_gradient(&duct, profile), 3, 1e-12);
  }
}

static void test_the_pattern_of_repeated_cells_cancels(void **state) {
  (void)state;
  Random random = {3};
  for (int trial = 0; trial < TRIALS; trial++) {
    const int64_t period = random_between(&random, 2, 30);
    Duct duct = draw_duct(&random, period * random_between(&random, 2, 6), 0);
    duct.period = period;
    double planes[MOST_PLANES], *profile = draw_line(&duct, planes);
    for (int64_t phase = 0; phase < period; phase++) {
      const double bump = 20 * random_uniform(&random);
      for (int64_t i = phase; i < duct.length; i += period) profile[duct.plan.run_in + i] += bump;
    }
    CHECK_RELATIVE(taps_gradient(&duct, profile), 3, 1e-12);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_an_even_fall_is_read_exactly),
                                     cmocka_unit_test(test_losses_at_the_faces_count_in_the_drop_alone),
                                     cmocka_unit_test(test_the_pattern_of_repeated_cells_cancels)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
