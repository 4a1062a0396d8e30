/* Small systems of equations. */
#pragma once

#include <stdbool.h>

/* Replaces `vector` by the solution, and spoils the matrix, which is given row after row. False unless the
 * matrix is positive definite. */
static inline bool linear_solve(int order, double *matrix, double *vector) {
  for (int pivot = 0; pivot < order; pivot++) {
    if (!(matrix[pivot * order + pivot] > 0)) return false;
    for (int row = 0; row < order; row++) {
      const double factor = row == pivot ? 0 : matrix[row * order + pivot] / matrix[pivot * order + pivot];
      for (int column = 0; column < order; column++)
        matrix[row * order + column] -= factor * matrix[pivot * order + column];
      vector[row] -= factor * vector[pivot];
    }
  }
  for (int row = 0; row < order; row++) vector[row] /= matrix[row * order + row];
  return true;
}
