/* The estimate of the remaining error, on made-up readings whose limit is 1. */
#include "src/solver/stopping.h"
#include "tests/support/check.h"

static const Reading SETTLED = {1, 1, 0};

static double error_after(Reading oldest, Reading middle, Reading newest) {
  Stopping stopping = {0};
  stopping_add(&stopping, oldest);
  stopping_add(&stopping, middle);
  assert_true(isinf(stopping_error(&stopping)));
  stopping_add(&stopping, newest);
  return stopping_error(&stopping);
}

static void test_each_sign_alone_holds_the_run(void **state) {
  (void)state;
  assert_true(error_after(SETTLED, SETTLED, SETTLED) == 0);
  assert_true(error_after((Reading){1.01, 1.01, 0}, SETTLED, SETTLED) > 1e-3);
  assert_true(error_after(SETTLED, (Reading){1.01, 1, 0}, SETTLED) > 1e-3);
  assert_true(error_after(SETTLED, SETTLED, (Reading){1, 1, 0.01}) > 1e-3);
}

/* Far from convergence the squares are the largest terms. */
static void test_large_signs_count_by_their_squares(void **state) {
  (void)state;
  const Reading gathering = {0.5, 1, 0}, filling = {1, 1, 0.25};
  assert_true(error_after(gathering, gathering, gathering) == 2);
  assert_true(error_after((Reading){0.25, 1, 0}, (Reading){0.25, 1, 0}, (Reading){0.25, 1, 0}) == 18);
  assert_true(error_after(SETTLED, SETTLED, filling) == 0.25);
}

static void test_a_long_run_needs_more_readings_to_agree(void **state) {
  (void)state;
  Stopping stopping = {0};
  for (int cycle = 0; cycle < 200; cycle++) stopping_add(&stopping, (Reading){1.01, 1.01, 0});
  for (int agreeing = 0; agreeing < STOPPING_LONGEST; agreeing++) {
    assert_true(agreeing == 0 || stopping_error(&stopping) > 1e-3);
    stopping_add(&stopping, SETTLED);
  }
  assert_true(stopping_error(&stopping) == 0);
}

static void test_senseless_readings_never_converge(void **state) {
  (void)state;
  const double values[] = {0, -1, INFINITY, NAN};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    const Reading reading = {values[i], values[i], 0};
    assert_true(isinf(error_after(reading, reading, reading)));
  }
}

/* One decaying mode leaves an error e in the direct value and e squared in the variational one. The estimate
 * must cover the latter however slow the decay is. */
static void test_a_slow_mode_is_not_taken_for_convergence(void **state) {
  (void)state;
  const double decays[] = {0.3, 0.9, 0.999};
  for (size_t i = 0; i < sizeof decays / sizeof *decays; i++) {
    Stopping stopping = {0};
    for (int cycle = 0; pow(decays[i], cycle) > 1e-6; cycle++) {
      const double e = 0.99 * pow(decays[i], cycle);
      stopping_add(&stopping, (Reading){1 - e, 1 - e * e, 0});
      assert_true(stopping_error(&stopping) >= e * e);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_each_sign_alone_holds_the_run),
      cmocka_unit_test(test_large_signs_count_by_their_squares),
      cmocka_unit_test(test_a_long_run_needs_more_readings_to_agree),
      cmocka_unit_test(test_senseless_readings_never_converge),
      cmocka_unit_test(test_a_slow_mode_is_not_taken_for_convergence),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
