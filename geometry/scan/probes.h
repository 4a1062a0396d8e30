/* The voxels of a scan's windows at which it is measured, and statistics of the values there. */
#pragma once

#include "geometry/scan/greys.h"

/* The same places serve in every window. An array of `count` has a value for each probe, window by window. */
typedef struct {
  const Windows *windows;
  int64_t count, each;
  int32_t *places;
  int64_t strides[3]; /* 0 along an axis with one voxel */
  float *sorted;      /* scratch */
} Probes;

/* False if memory runs out. The caller calls probes_release either way. */
bool probes_create(const Windows *windows, Probes *probes);
void probes_release(Probes *probes);

/* Copies a window's part of an array from the values of a whole block. */
void probes_sample(const Probes *probes, int window, const float *block, float *values);

/* The value that a share of them lie below, among those whose `key` is from `low` to `high`. NaN if there are
 * none. */
double probes_quantile(const Probes *probes, const float *values, double share, const float *key, double low,
                       double high);
