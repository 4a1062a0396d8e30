#pragma once

#include <math.h>
#include <stdint.h>

/* The value that a share of them lie below, by Hoare's selection, which reorders them. NaN if there are none.
 */
static inline double quantile_of(float *values, int64_t count, double share) {
  if (count == 0) return NAN;
  const int64_t rank = (int64_t)(share * (double)(count - 1) + 0.5);
  for (int64_t low = 0, high = count - 1; low < high;) {
    const float pivot = values[rank];
    int64_t i = low, j = high;
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const float held = values[i];
      values[i++] = values[j];
      values[j--] = held;
    }
    if (j < rank) low = i;
    if (rank < i) high = j;
  }
  return values[rank];
}
