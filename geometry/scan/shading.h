/* Slow changes of a scan's grey values that are not in the sample: the cupping that beam hardening gives each
 * slice, and the drift from one slice to the next. */
#pragma once

#include "io/volume/info.h"

enum { CUP_TERMS = 9 };

/* Both are changes of the solid's grey value, as shares of the contrast, and are 0 on average. */
typedef struct {
  double pore, contrast;     /* stored values; the second is negative if the pores are bright */
  double centre[2], half[2]; /* of the sample, in the file's voxels */
  double cup[CUP_TERMS];     /* the factors of shading_terms */
  double cup_range[2];       /* to which it is held, beyond the sample */
  float *drift;              /* for each slice of the file; or NULL */
  double follows[2]; /* the share of the cupping, and of the drift, by which the pores' value changes */
} Shading;

static inline void shading_terms(const Shading *shading, double x, double y, double terms[CUP_TERMS]) {
  const double u = (x - shading->centre[0]) / shading->half[0],
               v = (y - shading->centre[1]) / shading->half[1], uu = u * u, vv = v * v, square = uu + vv;
  terms[0] = 1, terms[1] = u, terms[2] = v, terms[3] = square, terms[4] = uu - vv, terms[5] = u * v;
  terms[6] = uu * uu + vv * vv, terms[7] = uu * vv, terms[8] = square * square * square * square;
}

static inline double shading_cup(const Shading *shading, double x, double y) {
  double terms[CUP_TERMS], sum = 0;
  shading_terms(shading, x, y, terms);
#pragma GCC unroll 9
  for (int t = 0; t < CUP_TERMS; t++) sum += shading->cup[t] * terms[t];
  sum = sum > shading->cup_range[0] ? sum : shading->cup_range[0];
  return sum < shading->cup_range[1] ? sum : shading->cup_range[1];
}

/* Takes both out of the box's part of slice z. */
void shading_remove(const Shading *shading, Box box, int64_t z, ScalarType type, const void *samples,
                    float *flat);
