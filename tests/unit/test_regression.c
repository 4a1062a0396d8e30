/* Least squares, against a published example and its own normal equations. */
#include "base/random.h"
#include "src/study/regression.h"
#include "tests/support/check.h"

/* Anscombe (1973), his first set. The tolerances allow for the digits that he gives. */
static void test_anscombes_line(void **state) {
  (void)state;
  static const double X[] = {10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5},
                      Y[] = {8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68};
  Regression points = {0};
  for (int i = 0; i < 11; i++) regression_add(&points, X[i], Y[i]);
  regression_add(&points, 1, -INFINITY);
  const Trend line = regression_line(&points);
  CHECK_RELATIVE(line.intercept, 3, 1e-3);
  CHECK_RELATIVE(line.slope, 0.5, 1e-3);
  CHECK_RELATIVE(line.slope_error, 0.118, 5e-3);
  CHECK_RELATIVE(line.r_squared, 0.667, 1e-3);
}

static void test_a_line_through_the_origin_leaves_residuals_that_x_does_not_explain(void **state) {
  (void)state;
  Random random = {1};
  for (int count = 2; count <= 40; count++) {
    double x[40], y[40], product = 0, squares = 0;
    Regression points = {0};
    for (int i = 0; i < count; i++) {
      x[i] = 1 + random_uniform(&random), y[i] = 2 * x[i] + random_uniform(&random);
      regression_add(&points, x[i], y[i]);
    }
    const Trend law = regression_through_origin(&points);
    for (int i = 0; i < count; i++)
      product += x[i] * (y[i] - law.slope * x[i]), squares += pow(y[i] - law.slope * x[i], 2);
    assert_true(fabs(product) < 1e-11);
    CHECK_RELATIVE(law.scatter, sqrt(squares / (count - 1)), 1e-8);
  }
}

static void test_one_x_gives_no_line(void **state) {
  (void)state;
  Regression points = {0};
  assert_true(isnan(regression_through_origin(&points).slope));
  for (int i = 0; i < 5; i++) regression_add(&points, 0.21 + 1e-5 * i, i);
  assert_true(isnan(regression_line(&points).slope));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_anscombes_line),
      cmocka_unit_test(test_a_line_through_the_origin_leaves_residuals_that_x_does_not_explain),
      cmocka_unit_test(test_one_x_gives_no_line),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
