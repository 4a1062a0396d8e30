/* Whatever a chart's values are, its axis holds them and has labels to read them by. */
#include "base/random.h"
#include "src/report/scale.h"
#include "tests/support/check.h"

static void check_labels(const Scale *scale, double pixels, bool vertical) {
  Tick ticks[TICK_LIMIT];
  const int count = scale_ticks(scale, pixels, vertical, ticks);
  const Tick *before = NULL;
  int labels = 0;
  for (const Tick *tick = ticks; tick < ticks + count; tick++) {
    assert_true(tick->share > -1e-5 && tick->share < 1 + 1e-5);
    if (!*tick->label.text) continue;
    if (before) {
      const double room =
          vertical ? TEXT_HEIGHT : (text_width(before->label.text) + text_width(tick->label.text)) / 2;
      assert_true(pixels * (tick->share - before->share) >= room);
      assert_string_not_equal(tick->label.text, before->label.text);
    }
    before = tick;
    labels++;
  }
  assert_true(labels >= 2);
}

static void test_an_axis_holds_its_values_and_its_labels_stand_apart(void **state) {
  (void)state;
  Random random = {1};
  for (int i = 0; i < 4000; i++) {
    const double size = pow(10, 60 * random_uniform(&random) - 30),
                 spread = pow(10, 30 * random_uniform(&random) - 18);
    const double values[] = {i % 5 ? size : -size, size * (1 + spread)};
    DataRange extent = DATA_RANGE_EMPTY;
    for (int k = 0; k < 2; k++) data_range_add(&extent, values[k]);
    const Scale scale =
        scale_fit(&(Axis){"k", "m", .prefixed = i & 1, .log = i & 2, .from_zero = i & 4}, extent);
    for (int k = 0; k < 2; k++) {
      const double share = scale_share(&scale, values[k]);
      assert_true((share >= 0 && share <= 1) || (scale.log && values[k] < 0));
    }
    check_labels(&scale, 220 + 600 * random_uniform(&random), i & 8);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_an_axis_holds_its_values_and_its_labels_stand_apart)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
