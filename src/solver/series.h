/* The mean of a time series whose samples are correlated. */
#pragma once

typedef struct {
  double mean;
  double margin; /* half the width of its 95 % confidence interval */
} MeanEstimate;

/* Needs at least four samples, at equal intervals. */
MeanEstimate series_estimate(const double *samples, int count);
