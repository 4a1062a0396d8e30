/* The tensor of a uniform medium, from flows under any mean gradients. */
#include "base/random.h"
#include "src/study/tensor.h"
#include "tests/support/check.h"

static void random_medium(Random *random, double k[3][3]) {
  double root[3][3];
  for (int i = 0; i < 9; i++) root[i / 3][i % 3] = 2 * random_uniform(random) - 1;
  memset(k, 0, 3 * sizeof *k);
  for (int n = 0; n < 3; n++)
    for (int i = 0; i < 9; i++) k[i / 3][i % 3] += root[i / 3][n] * root[i % 3][n];
}

static VolumeAverages darcy_flow(Random *random, double k[3][3], int axis) {
  VolumeAverages flow = {.velocity = {0}};
  for (int j = 0; j < 3; j++) {
    flow.gradient[j] = j == axis ? 1 : 0.7 * random_uniform(random) - 0.35;
    for (int i = 0; i < 3; i++) flow.velocity[i] += k[i][j] * flow.gradient[j];
  }
  return flow;
}

/* An eigenvector, whose largest component is positive. */
static void check_direction(double k[3][3], double value, const double direction[3]) {
  double lowest = 0, highest = 0;
  for (int i = 0; i < 3; i++) {
    const double image = k[i][0] * direction[0] + k[i][1] * direction[1] + k[i][2] * direction[2];
    assert_true(fabs(image - value * direction[i]) < 1e-10);
    lowest = fmin(lowest, direction[i]);
    highest = fmax(highest, direction[i]);
  }
  assert_true(highest > -lowest);
}

static void test_a_uniform_medium_is_recovered(void **state) {
  (void)state;
  Random random = {1};
  for (int trial = 0; trial < 500; trial++) {
    double k[3][3];
    random_medium(&random, k);
    VolumeAverages flows[3];
    for (int axis = 0; axis < 3; axis++) flows[axis] = darcy_flow(&random, k, axis);
    const PermeabilityTensor t = tensor_assemble(flows, 3, false);
    assert_int_equal(t.method, TENSOR_GRADIENTS);
    assert_true(t.asymmetry < 1e-12 && t.principal[0] >= t.principal[1] && t.principal[1] >= t.principal[2]);
    for (int i = 0; i < 9; i++) assert_true(fabs(t.k[i / 3][i % 3] - k[i / 3][i % 3]) < 1e-12);
    for (int i = 0; i < 3; i++) check_direction(k, t.principal[i], t.directions[i]);
  }
}

static void test_like_gradients_are_not_inverted(void **state) {
  (void)state;
  const VolumeAverages flows[2] = {{{2, 1, 0}, {1, 0.95, 0}}, {{1, 2, 0}, {0.95, 1, 0}}};
  const PermeabilityTensor t = tensor_assemble(flows, 2, false);
  assert_int_equal(t.method, TENSOR_DRIVES);
  CHECK_RELATIVE(t.principal[0], 3, 1e-12);
  CHECK_RELATIVE(t.principal[1], 1, 1e-12);
}

static void test_no_principal_value_is_negative(void **state) {
  (void)state;
  const VolumeAverages flows[2] = {{{1, 2, 0}, {1, 0, 0}}, {{1, 1, 0}, {0, 1, 0}}};
  const PermeabilityTensor t = tensor_assemble(flows, 2, false);
  assert_true(t.principal[1] == 0);
  CHECK_RELATIVE(t.k[0][1], t.k[0][0], 1e-12);
  CHECK_RELATIVE(t.asymmetry, 0.5, 1e-12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_uniform_medium_is_recovered),
      cmocka_unit_test(test_like_gradients_are_not_inverted),
      cmocka_unit_test(test_no_principal_value_is_negative),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
