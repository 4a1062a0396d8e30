/* Error bars of correlated series, on first-order autoregressive ones, whose true margin is known. */
#include "base/random.h"
#include "src/solver/series.h"
#include "tests/support/check.h"

enum { COUNT = 400, TRIALS = 1000, WARM_UP = 200 };

/* Of unit variance about `mean`. */
static void draw(Random *random, double mean, double memory, double samples[COUNT]) {
  double x = 0;
  for (int i = -WARM_UP; i < COUNT; i++) {
    x = memory * x + sqrt(12 * (1 - memory * memory)) * (random_uniform(random) - 0.5);
    if (i >= 0) samples[i] = mean + x;
  }
}

/* Over 1000 trials a coverage of 95 % scatters by 0.7 %, and three times that is allowed. The margin tends to
 * 1.96 sqrt((1 + memory) / (1 - memory) / count); Student's factor adds 7 % at 20 independent samples, and
 * the scatter of that number as much again. */
static void test_the_margin_covers_the_mean_19_times_in_20(void **state) {
  (void)state;
  const double memories[] = {0, 0.5, 0.8, 0.9};
  Random random = {1};
  for (int m = 0; m < 4; m++) {
    double samples[COUNT], margin = 0;
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      draw(&random, 7, memories[m], samples);
      const MeanEstimate estimate = series_estimate(samples, COUNT);
      covered += fabs(estimate.mean - 7) <= estimate.margin;
      margin += estimate.margin / TRIALS;
    }
    assert_in_range(covered, 929, 971);
    CHECK_RELATIVE(margin, 1.96 * sqrt((1 + memories[m]) / (1 - memories[m]) / COUNT), 0.15);
  }
}

static void test_a_constant_has_no_margin_and_a_drift_a_wide_one(void **state) {
  (void)state;
  double constant[COUNT], drift[COUNT];
  for (int i = 0; i < COUNT; i++) constant[i] = 3, drift[i] = i / (COUNT - 1.0);
  CHECK_RELATIVE(series_estimate(constant, COUNT).mean, 3, 1e-12);
  assert_true(series_estimate(constant, COUNT).margin < 1e-12);
  assert_true(series_estimate(drift, COUNT).margin > 0.5);
}

/* Samples that alternate count as independent, and their variance is doubled. The factors are those of a
 * table of Student's t. */
static void test_few_samples_widen_the_margin_by_students_factor(void **state) {
  (void)state;
  const double samples[] = {1, -1, 1, -1, 1, -1, 1, -1, 1, -1}, factors[] = {12.706, 3.182, 2.262};
  const int counts[] = {2, 4, 10};
  for (int i = 0; i < 3; i++)
    CHECK_RELATIVE(series_estimate(samples, counts[i]).margin, factors[i] * sqrt(2.0 / counts[i]), 0.01);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_margin_covers_the_mean_19_times_in_20),
                                     cmocka_unit_test(test_few_samples_widen_the_margin_by_students_factor),
                                     cmocka_unit_test(test_a_constant_has_no_margin_and_a_drift_a_wide_one)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
