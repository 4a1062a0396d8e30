/* Quantities as users type them. */
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/units.h"
#include "tests/support/check.h"

static void test_known_quantities(void **state) {
  (void)state;
  const struct {
    const char *text;
    Dimension dimension;
    double si;
  } cases[] = {{"5.345um", DIMENSION_LENGTH, 5.345e-6}, {" 5 \u00b5m ", DIMENSION_LENGTH, 5e-6},
               {"5\u03bcm", DIMENSION_LENGTH, 5e-6},    {"2in", DIMENSION_LENGTH, 0.0508},
               {"1e-3Pa.s", DIMENSION_VISCOSITY, 1e-3}, {"1cP", DIMENSION_VISCOSITY, 1e-3},
               {"6L/min", DIMENSION_FLOW_RATE, 1e-4},   {"2bar", DIMENSION_PRESSURE, 2e5},
               {"0.998g/cm3", DIMENSION_DENSITY, 998},  {"20C", DIMENSION_TEMPERATURE, 293.15},
               {"68F", DIMENSION_TEMPERATURE, 293.15},  {"1e-3", DIMENSION_NONE, 1e-3}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    double si = 0;
    CHECK_OK(quantity_parse(cases[i].text, cases[i].dimension, &si, &test_error));
    CHECK_RELATIVE(si, cases[i].si, 1e-14);
  }
}

static void test_lists_share_the_next_unit(void **state) {
  (void)state;
  double si[3];
  int count = 0;
  CHECK_OK(quantity_parse_list("1, 2mm/s,3 m/s", DIMENSION_VELOCITY, 3, si, &count, &test_error));
  assert_true(count == 3 && si[0] == 1e-3 && si[1] == 2e-3 && si[2] == 3);
  CHECK_REFUSED(quantity_parse_list("1m/s,2", DIMENSION_VELOCITY, 3, si, &count, &test_error), STATUS_INPUT,
                "unit");
  CHECK_REFUSED(quantity_parse_list("1,2,3,4m/s", DIMENSION_VELOCITY, 3, si, &count, &test_error),
                STATUS_INPUT, "more than 3");
}

static void test_refusals(void **state) {
  (void)state;
  const char *const wrong[] = {"", "5", "um", "5Pa", "nanum", "infm", "1e999m", "5um5"};
  double si = 0;
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
    CHECK_REFUSED(quantity_parse(wrong[i], DIMENSION_LENGTH, &si, &test_error), STATUS_INPUT,
                  "a length with its unit");
  CHECK_REFUSED(quantity_parse("1e308MPa", DIMENSION_PRESSURE, &si, &test_error), STATUS_INPUT, "a pressure");
  CHECK_REFUSED(quantity_parse("5,3um", DIMENSION_LENGTH, &si, &test_error), STATUS_INPUT, "with a point");
}

/* Four digits are within 5e-4 of the value. */
static void test_text_reads_back(void **state) {
  (void)state;
  Random random = {1};
  for (int trial = 0; trial < 2000; trial++) {
    const Dimension dimension = (Dimension)(trial % DIMENSION_TEMPERATURE);
    const double value = pow(10, 20 * random_uniform(&random) - 12);
    double si = 0;
    CHECK_OK(quantity_parse(quantity_text(value, dimension).text, dimension, &si, &test_error));
    CHECK_RELATIVE(si, value, 5e-4);
  }
  assert_string_equal(quantity_text(0.99999e-3, DIMENSION_LENGTH).text, "1 mm");
}

static void test_a_prefix_gives_the_digits_of_si(void **state) {
  (void)state;
  Random random = {2};
  for (int trial = 0; trial < 2000; trial++) {
    const double microns = 1000 * random_uniform(&random);
    char prefixed[32], plain[32];
    snprintf(prefixed, sizeof prefixed, "%.*fum", trial % 9, microns);
    snprintf(plain, sizeof plain, "%.*fe-6", trial % 9, microns);
    double si = 0;
    CHECK_OK(quantity_parse(prefixed, DIMENSION_LENGTH, &si, &test_error));
    assert_true(si == strtod(plain, NULL));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_known_quantities),
      cmocka_unit_test(test_lists_share_the_next_unit),
      cmocka_unit_test(test_refusals),
      cmocka_unit_test(test_text_reads_back),
      cmocka_unit_test(test_a_prefix_gives_the_digits_of_si),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
