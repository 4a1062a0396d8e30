/* CSV files as spreadsheets save them. */
#include "base/random.h"
#include "io/sheet.h"
#include "tests/support/check.h"

static bool starts_with_a(const SheetRow *row, const void *context) {
  (void)context;
  return strcmp(row->cells[0], "a") == 0;
}

/* The second cell of the first row of numbers. */
static Status read_b(const char *text, double *b) {
  const Path path = scratch_file("table.csv", text, strlen(text));
  Sheet sheet;
  Status status = sheet_read(path.text, starts_with_a, NULL, "a", &sheet, &test_error);
  if (status == STATUS_OK) status = sheet_number(&sheet, &sheet.rows[1], 1, b, &test_error);
  sheet_release(&sheet);
  return status;
}

static void test_dialects_give_one_number(void **state) {
  (void)state;
  const char *const texts[] = {"a,b\n1,-1234.5\n",
                               "\ufeffa;b\r\n1;-1234,5\r\n",
                               "Rig 2, day 3; 2\" duct\r\ra\tb\r\t\r1\t-1.234,5",
                               "sep=;\n;;\n\"a\" ; b;\n1; \u22121\u00a0234,5 ;\n",
                               "a,b\n1,\"-1,234.5\"\n",
                               "a;b\n1;-1'234.5\n",
                               "a;b\n1;-1,2345E+03\n"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    double b = 0;
    CHECK_OK(read_b(texts[i], &b));
    CHECK_RELATIVE(b, -1234.5, 0);
  }
}

static void test_other_cells_settle_three_decimals(void **state) {
  (void)state;
  double b = 0;
  CHECK_OK(read_b("a;b\n0,5;1,234\n", &b));
  CHECK_RELATIVE(b, 1.234, 0);
  CHECK_OK(read_b("a;b\n0,5;1.234\n", &b));
  CHECK_RELATIVE(b, 1234, 0);
  CHECK_OK(read_b("a,b\n1,1.234\n", &b));
  CHECK_RELATIVE(b, 1.234, 0);
  CHECK_REFUSED(read_b("a;b\n1;1,234\n", &b), STATUS_INPUT,
                "line 2: '1,234' under 'b' may mean 1234 or 1.234");
}

static void test_a_column_outweighs_the_sheet(void **state) {
  (void)state;
  double b = 0;
  CHECK_OK(read_b("a,b\n0.5,5.345\n1,\"900,5\"\n", &b));
  CHECK_RELATIVE(b, 5345, 0);
  CHECK_OK(read_b("a;b\n0,5;5.345\n1;2.5\n# was;2,5;and;more\n", &b));
  CHECK_RELATIVE(b, 5.345, 0);
  CHECK_REFUSED(read_b("a,b\n1,5.345\n1,\"900,5\"\n1,2.5\n", &b), STATUS_INPUT, "may mean 5.345 or 5345");
}

static void test_refusals_name_the_cause(void **state) {
  (void)state;
  double b = 0;
  CHECK_REFUSED(read_b("title\r\n\r\na,b\r\n0,5,1,5\r\n", &b), STATUS_INPUT, "line 4: there are 4 cells");
  CHECK_REFUSED(read_b("a,b\n1,0x10\n", &b), STATUS_INPUT, "'0x10' under 'b' is not a number");
  CHECK_REFUSED(read_b("a,b\n1,1e999\n", &b), STATUS_INPUT, "not a number");
  CHECK_REFUSED(read_b("a,b\n1,2\n\"3,4\n5,6\n", &b), STATUS_INPUT, "never closed");
  CHECK_REFUSED(read_b("1,2\n", &b), STATUS_INPUT, "no row of headings with a");
}

static void test_written_cells_read_back_and_are_no_formulas(void **state) {
  (void)state;
  static const char ALPHABET[] = "=+-@,;\"'\t\nab1";
  const Path path = scratch_path("written.csv");
  Random random = {5};
  for (int trial = 0; trial < 200; trial++) {
    char text[] = "......z";
    for (int i = 0; i < 6; i++) text[i] = ALPHABET[random_between(&random, 0, sizeof ALPHABET - 2)];
    const double number = (random_uniform(&random) - 0.5) * pow(10, (double)random_between(&random, -20, 20));
    SheetWriter writer;
    CHECK_OK(sheet_begin(&writer, path.text, &test_error));
    sheet_put_headings(&writer, "a,b,%s", "c");
    sheet_end_row(&writer);
    sheet_put_text(&writer, text);
    sheet_put_numbers(&writer, (const double[]){NAN, number}, 2);
    CHECK_OK(sheet_finish(&writer, &test_error));

    Sheet sheet;
    double back = 0;
    CHECK_OK(sheet_read(path.text, starts_with_a, NULL, "a", &sheet, &test_error));
    const char *cell = sheet_cell(&sheet.rows[1], 0);
    assert_null(strchr("=+-@", cell[strspn(cell, "\t\n")]));
    assert_string_equal(cell + (strlen(cell) > strlen(text)), text);
    assert_string_equal(sheet_cell(&sheet.rows[1], 1), "");
    CHECK_OK(sheet_number(&sheet, &sheet.rows[1], 2, &back, &test_error));
    CHECK_RELATIVE(back, number, 1e-9);
    sheet_release(&sheet);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_dialects_give_one_number),
      cmocka_unit_test(test_other_cells_settle_three_decimals),
      cmocka_unit_test(test_a_column_outweighs_the_sheet),
      cmocka_unit_test(test_refusals_name_the_cause),
      cmocka_unit_test(test_written_cells_read_back_and_are_no_formulas),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
