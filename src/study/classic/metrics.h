/* The figures that a finished run is judged by. */
#pragma once

#include "src/study/classic/run.h"

enum { METRIC_LIMIT = 16, RESOLUTION_LIMIT = 4096 };

typedef struct {
  const char *key, *label; /* for programs, and for people */
  double value;
} Metric;

/* A velocity along a line across the box, from wall to wall. */
typedef struct {
  int count;
  double at[RESOLUTION_LIMIT + 2], velocity[RESOLUTION_LIMIT + 2];
} CentreLine;

/* Zero-initialise before use. */
struct Metrics {
  int count;
  Metric items[METRIC_LIMIT];
  double error;        /* from the exact flow; 0 if none is known */
  CentreLine lines[2]; /* u against y, and v against x; empty but in a cavity */
};

void metrics_add(Metrics *metrics, const char *key, const char *label, double value);

/* Adds the relative L2 distance of the velocity from an exact flow on a slice with no solid. A uniform
 * `drift` does not count towards the size of that. */
void metrics_add_error(Metrics *metrics, const TransientRun *run,
                       State (*exact)(const Conditions *, Vector point, double time), Vector drift);
