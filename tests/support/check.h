/* cmocka, and the assertions and files that the unit tests share. */
#pragma once

#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"

/* cmocka leaves a failed test by longjmp; the abort only tells static analysis so. */
#define CHECK_THAT(condition, ...) \
  do {                             \
    if (!(condition)) {            \
      fail_msg(__VA_ARGS__);       \
      abort();                     \
    }                              \
  } while (0)

/* The error that the calls under test write to. */
extern Error test_error;

#define CHECK_OK(call) CHECK_THAT((call) == STATUS_OK, "%s: %s", #call, test_error.message)

/* The call fails with `status`, and its message contains `words`. */
#define CHECK_REFUSED(call, status, words)                                                           \
  do {                                                                                               \
    assert_int_equal((call), (status));                                                              \
    CHECK_THAT(strstr(test_error.message, (words)), "'%s' lacks '%s'", test_error.message, (words)); \
  } while (0)

#define CHECK_RELATIVE(value, expected, tolerance)                                                    \
  do {                                                                                                \
    const double got_ = (value), wanted_ = (expected);                                                \
    CHECK_THAT(fabs(got_ - wanted_) <= (tolerance)*fabs(wanted_), "%s is %.10g, not %.10g within %g", \
               #value, got_, wanted_, (double)(tolerance));                                           \
  } while (0)

typedef struct {
  char text[PATH_MAX];
} Path;

/* A file under the folder that PERMEA_TEST_DATA names (the one that holds `data` and `reference`), such as
 * "data/tiff/taufactor/electrode.tiff". Skips the test if the variable is not set. */
Path shared_path(const char *relative);

/* A name in a temporary folder that is removed when the test program ends. */
Path scratch_path(const char *name);

/* Writes a scratch file and returns its path. */
Path scratch_file(const char *name, const void *bytes, size_t count);
