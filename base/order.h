/* Bounding and comparing numbers. */
#pragma once

#include <math.h>
#include <stdint.h>

/* NaN becomes `low`. */
static inline double clamp(double value, double low, double high) {
  return fmin(fmax(value, low), high);
}

static inline int64_t clamp_whole(int64_t value, int64_t low, int64_t high) {
  return value < low ? low : (value > high ? high : value);
}

/* What qsort and bsearch want of two numbers, and the two comparisons that need nothing else. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

static inline int order_doubles(const void *a, const void *b) {
  return ORDER_OF(*(const double *)a, *(const double *)b);
}

static inline int order_uint32(const void *a, const void *b) {
  return ORDER_OF(*(const uint32_t *)a, *(const uint32_t *)b);
}
