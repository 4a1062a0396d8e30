/* Turns the slices of a crop into a mask as they are read. */
#pragma once

#include "geometry/scan/pass.h"
#include "geometry/scan/scan.h"

/* Pore is one of the labels or, if there are none, at most the threshold. NaN is solid, inverted or not. */
typedef struct {
  int label_count;
  const double *labels;
  double threshold;
  bool invert;
} PoreRule;

typedef struct {
  uint32_t labels; /* bit i is set if label i occurs */
  int64_t nans;
  double low, high; /* values that are no label: low < high if there are several, and low > high if none */
} ValuesSeen;

/* The mask's size must divide the crop's by the same factor along x and y, and by pass->group along z. A bin
 * is judged by its mean against a threshold, or by the majority of its labels; its first voxel breaks a tie,
 * which favours neither phase. */
Status segment_slices(const Pass *pass, PoreRule rule, Mask *pore, ValuesSeen *seen, Error *err);
