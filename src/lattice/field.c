#include "src/lattice/field.h"

#include <math.h>

double field_peak(const float *values, int64_t nodes) {
  double squared = 0;
#pragma omp parallel for reduction(max : squared)
  for (int64_t n = 0; n < nodes; n++) {
    const double x = values[nodes + n], y = values[2 * nodes + n], z = values[3 * nodes + n];
    squared = fmax(squared, x * x + y * y + z * z);
  }
  return sqrt(squared);
}
