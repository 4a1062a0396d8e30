#include "src/study/regression.h"

#include <math.h>

/* Values of x that spread less, relative to their mean, count as one. */
#define LEAST_SPREAD 1e-3

#define NO_TREND ((Trend){NAN, NAN, NAN, NAN, NAN})

/* Welford's updates. */
void regression_add(Regression *r, double x, double y) {
  if (!isfinite(x) || !isfinite(y)) return;
  const double dx = x - r->x, dy = y - r->y;
  r->count++;
  r->x += dx / r->count;
  r->y += dy / r->count;
  r->xx += dx * (x - r->x);
  r->xy += dx * (y - r->y);
  r->yy += dy * (y - r->y);
}

static Trend fit(double xx, double xy, double yy, int freedom) {
  const double slope = xy / xx, scatter = freedom > 0 ? sqrt(fmax(yy - slope * xy, 0) / freedom) : NAN;
  return (Trend){0, slope, scatter / sqrt(xx), scatter, NAN};
}

Trend regression_line(const Regression *r) {
  if (r->count < 3 || !(sqrt(r->xx / r->count) > LEAST_SPREAD * fabs(r->x))) return NO_TREND;
  Trend trend = fit(r->xx, r->xy, r->yy, r->count - 2);
  trend.intercept = r->y - trend.slope * r->x;
  trend.r_squared = trend.slope * r->xy / r->yy;
  return trend;
}

Trend regression_through_origin(const Regression *r) {
  const double n = r->count, xx = r->xx + n * r->x * r->x;
  return xx > 0 ? fit(xx, r->xy + n * r->x * r->y, r->yy + n * r->y * r->y, r->count - 1) : NO_TREND;
}
