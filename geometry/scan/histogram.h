/* The distribution of a scan's stored values. */
#pragma once

#include "geometry/region/core.h"
#include "geometry/scan/pass.h"
#include "geometry/scan/scan.h"

/* Counts the samples of a crop that lie within `ellipse` (in the crop's voxels; NULL for all). Samples of up
 * to 16 bits take one pass, and wider ones two unless they have few values. */
Status histogram_measure(const Pass *pass, const Ellipse *ellipse, Histogram *histogram, Error *err);

/* Completes "the image holds ...": the values with their shares, or their range and Otsu's threshold. */
typedef struct {
  char text[320];
} HistogramText;
HistogramText histogram_text(const Histogram *histogram);

/* Whether there are so few values that they are labels, not grey levels. */
static inline bool histogram_is_labels(const Histogram *histogram) {
  return histogram->exact && histogram->entries <= FEW_VALUES;
}
