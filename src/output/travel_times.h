/* What streamlines tell of the passage through the sample. Buffers do not count. */
#pragma once

#include "src/output/streamlines.h"

enum { PERCENTILE_STEP = 5, PERCENTILE_COUNT = 100 / PERCENTILE_STEP + 1 };

/* Figures are of the lines that arrive, and NaN if there are none. */
typedef struct {
  int count, arrived;
  int returned;                           /* to the inlet; `count` leaves them out */
  double tortuosity, tortuosity_error;    /* mean length over the sample's, and its standard error */
  double percentiles_s[PERCENTILE_COUNT]; /* of the travel time, from 0 to 100 */
  double mean_s, pore_volume_s;
} TravelTimes;

Status travel_times_measure(const Streamlines *lines, TravelTimes *travel_times, Error *err);

static inline double travel_times_percentile_s(const TravelTimes *travel_times, int percent) {
  return travel_times->percentiles_s[percent / PERCENTILE_STEP];
}
