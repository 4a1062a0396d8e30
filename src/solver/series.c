#include "src/solver/series.h"

#include <math.h>

static double covariance(const double *samples, int count, double mean, int lag) {
  double sum = 0;
  for (int i = lag; i < count; i++) sum += (samples[i] - mean) * (samples[i - lag] - mean);
  return sum / count;
}

MeanEstimate series_estimate(const double *samples, int count) {
  double mean = 0;
  for (int i = 0; i < count; i++) mean += samples[i] / count;
  const double variance = covariance(samples, count, mean, 0);
  if (!(variance > 0)) return (MeanEstimate){mean, variance};
  /* Geyer's (1992) initial positive sequence: pairs of lags are summed while they are positive. */
  double total = -variance;
  int lag = 0;
  for (; lag + 1 < count; lag += 2) {
    const double pair = covariance(samples, count, mean, lag) + covariance(samples, count, mean, lag + 1);
    if (pair <= 0) break;
    total += 2 * pair;
  }
  const double independent = fmax(count * variance / fmax(total, variance), 2), freedom = independent - 1;
  const double student =
      1.96 + 2.4 / freedom + 3 / (freedom * freedom) + 5.3 / pow(freedom, 4); /* within 3 % */
  /* Each covariance is taken about the samples' own mean, and so lacks the variance of that mean. */
  const double kept = fmax(1 - (2.0 * lag - 1) / count, 0.5);
  return (MeanEstimate){mean, student * sqrt(variance / (independent * kept))};
}
