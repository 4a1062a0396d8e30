/* The cycle relies on its parameters having the right parity and order, for any sample and any retreat. */
#include "src/solver/tuning.h"
#include "tests/support/check.h"

static void check_cycle(Tuning tuning) {
  assert_true(tuning.viscosity > 0 && isfinite(tuning.viscosity));
  assert_true(tuning.steps % 2 == 1 && tuning.span % 2 == 0);
  assert_in_range(tuning.span, 2, tuning.steps / 2);
  assert_true(tuning.network_tolerance > 0 && tuning.network_tolerance < 1);
}

static void test_retreats_keep_the_cycle_sound_and_end_in_plain_steps(void **state) {
  (void)state;
  const double mobilities[] = {0.05, 3, 199}, shares[] = {0, 1e-9, 0.1, 1.01},
               viscosities[] = {0, 0.01, 1.3, 20};
  for (int i = 0; i < 3 * 4 * 4; i++) {
    const double free_flow = mobilities[i % 3];
    Tuning tuning = tuning_choose(free_flow, free_flow * shares[i / 3 % 4], 200, viscosities[i / 12]);
    assert_true(tuning.accelerated);
    for (int retreat = 0; retreat < 8 && tuning.accelerated; retreat++) {
      check_cycle(tuning);
      check_cycle(tuning_patient(tuning));
      tuning = tuning_gentler(tuning);
    }
    assert_false(tuning.accelerated);
    check_cycle(tuning);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_retreats_keep_the_cycle_sound_and_end_in_plain_steps)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
