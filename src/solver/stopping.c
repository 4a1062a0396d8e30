#include "src/solver/stopping.h"

#include <math.h>
#include <string.h>

/* A run that has taken many cycles gains little in each, and has had many chances for a few to agree. */
enum { WINDOW_SHARE = 8 };

void stopping_add(Stopping *stopping, Reading reading) {
  memmove(stopping->readings + 1, stopping->readings, (STOPPING_LONGEST - 1) * sizeof reading);
  stopping->readings[0] = reading;
  if (stopping->count < WINDOW_SHARE * STOPPING_LONGEST) stopping->count++;
}

/* Either sign alone can mislead: the variational values can level off in a slow mode that the direct ones
 * still show, and the direct ones can cross them by chance. */
double stopping_drift(const Stopping *stopping) {
  const Reading *readings = stopping->readings;
  const double k = readings[0].variational;
  if (stopping->count < STOPPING_SHORTEST || !isfinite(k) || k <= 0) return INFINITY;
  double low = k, high = k;
  for (int age = 1; age < STOPPING_SHORTEST || age < stopping->count / WINDOW_SHARE; age++) {
    low = fmin(low, readings[age].variational);
    high = fmax(high, readings[age].variational);
  }
  const double gap = fmax(fabs(readings[0].direct - k), fabs(readings[1].direct - k));
  /* One slow mode that leaves this error in the direct value leaves its square in the variational one. That
   * is the largest term only far from convergence, where the others level off. */
  const double slow = readings[0].direct > 0 ? gap / readings[0].direct : INFINITY;
  return fmax(fmax(2 * (high - low), gap / 2) / k, 2 * slow * slow);
}

double stopping_error(const Stopping *stopping) {
  /* The square counts only above an error of 1 %: k can level off while whole pores have yet to fill. */
  const double imbalance = stopping->readings[0].imbalance;
  return fmax(stopping_drift(stopping), fmax(imbalance / 5, 4 * imbalance * imbalance));
}
