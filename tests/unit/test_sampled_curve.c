/* Slopes, peaks and frequencies, on random parabolas and waves. */
#include "base/random.h"
#include "src/study/classic/sampled_curve.h"
#include "tests/support/check.h"

enum { COUNT = 200, TRIALS = 100 };

/* From 0, a twentieth to three twentieths apart. */
static void space_unevenly(Random *random, double at[COUNT]) {
  at[0] = 0;
  for (int i = 1; i < COUNT; i++) at[i] = at[i - 1] + 0.05 + 0.1 * random_uniform(random);
}

static void test_a_parabola_is_read_exactly(void **state) {
  (void)state;
  Random random = {1};
  for (int trial = 0; trial < TRIALS; trial++) {
    double at[COUNT], values[COUNT];
    space_unevenly(&random, at);
    const double top = 1 + 8 * random_uniform(&random),
                 bend = (trial % 2 ? 1 : -1) * (0.1 + random_uniform(&random));
    for (int i = 0; i < COUNT; i++) values[i] = 3 + bend * (at[i] - top) * (at[i] - top);
    const SampledCurve curve = {at, values, COUNT};
    const Extremum turn = bend > 0 ? sampled_curve_lowest(curve) : sampled_curve_highest(curve),
                   end = bend > 0 ? sampled_curve_highest(curve) : sampled_curve_lowest(curve);
    CHECK_RELATIVE(turn.at, top, 1e-10);
    CHECK_RELATIVE(turn.value, 3, 1e-10);
    CHECK_RELATIVE(end.value, values[COUNT - 1], 0);
    for (int i = 0; i < COUNT; i++)
      assert_true(fabs(sampled_curve_slope(curve, i) - 2 * bend * (at[i] - top)) < 1e-9);
    assert_true(isnan(sampled_curve_frequency(curve)));
  }
}

/* With 13 samples a period or more, a straight line misplaces a crossing by under a thousandth of one. */
static void test_the_frequency_of_a_wave_ignores_its_mean_and_its_start(void **state) {
  (void)state;
  Random random = {2};
  for (int trial = 0; trial < TRIALS; trial++) {
    double at[COUNT], values[COUNT];
    space_unevenly(&random, at);
    const double frequency = 0.25 + 0.25 * random_uniform(&random), mean = 10 * random_uniform(&random);
    for (int i = 0; i < COUNT; i++)
      values[i] = at[i] < 3 ? 50 : mean + sin(2 * M_PI * frequency * at[i] + trial);
    CHECK_RELATIVE(sampled_curve_frequency(sampled_curve_from((SampledCurve){at, values, COUNT}, 3)),
                   frequency, 1e-3);
  }
}

static void test_the_mean_leaves_out_what_comes_before_the_start(void **state) {
  (void)state;
  double at[] = {0, 1, 2, 3}, values[] = {50, 1, 2, 6};
  CHECK_RELATIVE(sampled_curve_mean(sampled_curve_from((SampledCurve){at, values, 4}, 0.5)), 3, 1e-15);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_parabola_is_read_exactly),
      cmocka_unit_test(test_the_mean_leaves_out_what_comes_before_the_start),
      cmocka_unit_test(test_the_frequency_of_a_wave_ignores_its_mean_and_its_start)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
