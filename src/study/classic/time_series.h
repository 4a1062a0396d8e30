/* What a transient run has gathered so far. With the populations it is the run's whole state, and it holds no
 * pointers. */
#pragma once

#include <stdint.h>

#include "src/study/classic/sampled_curve.h"

enum { TIME_SERIES_LIMIT = 10002 };

typedef enum {
  COLUMN_TIME,
  COLUMN_ENERGY,      /* the mean of u^2 / 2 over the fluid */
  COLUMN_DISSIPATION, /* -d(energy)/dt */
  COLUMN_ENSTROPHY,   /* the mean of (curl u)^2 / 2 */
  /* Only in a channel: */
  COLUMN_DRAG, /* coefficients, on L */
  COLUMN_LIFT,
  COLUMN_INFLOW, /* mean velocities through the first and the last plane */
  COLUMN_OUTFLOW,
  COLUMN_COUNT
} Column;

typedef struct {
  int64_t steps;
  double seconds; /* spent on them */
  int rows;
  double columns[COLUMN_COUNT][TIME_SERIES_LIMIT];
  int frames; /* fields that have been written */
  double frame_times[TIME_SERIES_LIMIT];
  double frame_slabs[TIME_SERIES_LIMIT]; /* these change if the run is resumed on other ranks */
} TimeSeries;

static inline SampledCurve time_series_curve(const TimeSeries *time_series, Column column) {
  return (SampledCurve){time_series->columns[COLUMN_TIME], time_series->columns[column], time_series->rows};
}

static inline double time_series_last(const TimeSeries *time_series, Column column) {
  return time_series->columns[column][time_series->rows - 1];
}
