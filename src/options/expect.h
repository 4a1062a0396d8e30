/* Known values, such as published ones, that a result is printed beside. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

enum { EXPECTATION_LIMIT = 64 };

typedef struct {
  /* The way to a number in the result, as in axes.x.permeability_m2 or points.0.gradient_pa_m. */
  char key[64];
  /* Unless it is NaN, the key names a list, which is read where the first list of its object has this value.
   */
  double at;
  double value, tolerance;
  bool relative;
} Expectation;

typedef struct {
  int count;
  Expectation items[EXPECTATION_LIMIT];
} Expectations;

/* Reads "KEY[@AT] VALUE TOLERANCE[%]". It replaces any earlier one of that key and place. */
Status expectations_add(Expectations *expectations, const char *text, Error *err);
