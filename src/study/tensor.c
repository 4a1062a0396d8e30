#include "src/study/tensor.h"

/* The determinant of the mean gradients is 1 where they are the applied ones. Below this, inverting them
 * would magnify the scatter of the pressures on the sides more than fourfold. */
#define LEAST_DETERMINANT 0.25

enum { JACOBI_SWEEPS = 8 }; /* they converge quadratically, and five reach rounding */

static double cofactor(double m[3][3], int i, int j) {
  return m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
         m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
}

/* Replaces k by k times the inverse of the gradients, if those are distinct enough. */
static bool divide(double k[3][3], double gradients[3][3]) {
  double determinant = 0;
  for (int j = 0; j < 3; j++) determinant += gradients[0][j] * cofactor(gradients, 0, j);
  if (!(determinant >= LEAST_DETERMINANT)) return false;
  for (int i = 0; i < 3; i++) {
    double row[3] = {0};
    for (int j = 0; j < 3; j++)
      for (int run = 0; run < 3; run++) row[j] += k[i][run] * cofactor(gradients, j, run) / determinant;
    memcpy(k[i], row, sizeof row);
  }
  return true;
}

static double asymmetry_of(double k[3][3]) {
  double gap = 0, largest = 0;
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) {
      gap = fmax(gap, fabs(k[i][j] - k[j][i]));
      largest = fmax(largest, fabs(k[i][j]));
    }
  return largest > 0 ? gap / largest : 0;
}

static void turn(double *a, double *b, double angle) {
  const double first = cos(angle) * *a + sin(angle) * *b;
  *b = cos(angle) * *b - sin(angle) * *a;
  *a = first;
}

/* Jacobi's rotations make a symmetric matrix diagonal, and turn the rows of `axes` with it. */
static void diagonalise(int order, double m[3][3], double axes[3][3]) {
  for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++)
    for (int p = 0; p < order; p++)
      for (int q = p + 1; q < order; q++) {
        if (m[p][q] == 0) continue;
        const double angle = atan(2 * m[p][q] / (m[p][p] - m[q][q])) / 2;
        for (int i = 0; i < 3; i++) turn(&m[p][i], &m[q][i], angle);
        for (int i = 0; i < 3; i++) turn(&m[i][p], &m[i][q], angle);
        for (int i = 0; i < 3; i++) turn(&axes[p][i], &axes[q][i], angle);
      }
}

static void find_principal(PermeabilityTensor *t) {
  double m[3][3], axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) m[i][j] = (t->k[i][j] + t->k[j][i]) / 2;
  diagonalise(t->order, m, axes);
  for (int i = 0; i < t->order; i++) {
    int rank = 0, longest = 0;
    for (int j = 0; j < t->order; j++) {
      rank += m[j][j] > m[i][i] || (m[j][j] == m[i][i] && j < i);
      if (fabs(axes[i][j]) > fabs(axes[i][longest])) longest = j;
    }
    t->principal[rank] = fmax(m[i][i], 0);
    for (int j = 0; j < 3; j++) t->directions[rank][j] = axes[i][longest] > 0 ? axes[i][j] : 0 - axes[i][j];
  }
}

static void rebuild_from_principal(PermeabilityTensor *t) {
  memset(t->k, 0, sizeof t->k);
  for (int n = 0; n < t->order; n++)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++) t->k[i][j] += t->principal[n] * (t->directions[n][i] * t->directions[n][j]);
}

PermeabilityTensor tensor_assemble(const VolumeAverages *flows, int order, bool periodic) {
  PermeabilityTensor t = {.order = order, .method = TENSOR_PERIODIC};
  double gradients[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (int i = 0; i < order; i++)
    for (int run = 0; run < order; run++) {
      if (flows[i].velocity[i] == 0 || flows[run].velocity[run] == 0) continue;
      t.k[i][run] = flows[run].velocity[i];
      gradients[i][run] = flows[run].gradient[i];
    }
  if (!periodic) t.method = divide(t.k, gradients) ? TENSOR_GRADIENTS : TENSOR_DRIVES;
  t.asymmetry = asymmetry_of(t.k);
  find_principal(&t);
  if (!periodic) rebuild_from_principal(&t);
  return t;
}
