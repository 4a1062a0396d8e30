/* Slopes, peaks and frequencies of a sampled curve. */
#pragma once

/* It only borrows. The places rise, at any spacing. */
typedef struct {
  const double *at, *values;
  int count;
} SampledCurve;

/* The part from `begin` on. */
SampledCurve sampled_curve_from(SampledCurve curve, double begin);

/* Of the samples. */
double sampled_curve_mean(SampledCurve curve);

/* At sample i, from the parabola through the nearest three. NaN if there are fewer. */
double sampled_curve_slope(SampledCurve curve, int i);

typedef struct {
  double at, value;
} Extremum;

/* The top of the parabola about the highest sample, or that sample if it lies at an end. The curve must not
 * be empty. */
Extremum sampled_curve_highest(SampledCurve curve);
Extremum sampled_curve_lowest(SampledCurve curve);

/* How often the curve rises through the middle of its range. NaN if it does so fewer than three times. */
double sampled_curve_frequency(SampledCurve curve);
