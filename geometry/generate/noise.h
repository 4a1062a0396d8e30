/* A Gaussian random field: white noise, smoothed by a Gaussian kernel whose standard deviation is the unit of
 * length. Its variance is 1 and its correlation at a distance r is exp(-r^2 / 4). */
#pragma once

#include "geometry/generate/level_field.h"

LevelField noise_field(Vector period, uint64_t seed);

/* The distance at which the autocorrelation of the field, once thresholded to `porosity`, falls to 1/e. */
double noise_correlation_length(double porosity);
