#include "src/study/classic/sampled_curve.h"

#include <math.h>

SampledCurve sampled_curve_from(SampledCurve curve, double begin) {
  while (curve.count > 1 && curve.at[0] < begin)
    curve = (SampledCurve){curve.at + 1, curve.values + 1, curve.count - 1};
  return curve;
}

double sampled_curve_mean(SampledCurve curve) {
  double sum = 0;
  for (int i = 0; i < curve.count; i++) sum += curve.values[i];
  return sum / curve.count;
}

/* value + slope d + bend d^2, at a distance d from a sample. */
typedef struct {
  double slope, bend;
} Parabola;

static Parabola parabola_about(SampledCurve curve, int i) {
  const double *x = curve.at + i, *y = curve.values + i;
  const double before = (y[0] - y[-1]) / (x[0] - x[-1]), after = (y[1] - y[0]) / (x[1] - x[0]);
  const double bend = (after - before) / (x[1] - x[-1]);
  return (Parabola){before + bend * (x[0] - x[-1]), bend};
}

double sampled_curve_slope(SampledCurve curve, int i) {
  if (curve.count < 3) return NAN;
  const int middle = i == 0 ? 1 : (i == curve.count - 1 ? i - 1 : i);
  const Parabola parabola = parabola_about(curve, middle);
  return parabola.slope + 2 * parabola.bend * (curve.at[i] - curve.at[middle]);
}

static Extremum extremum(SampledCurve curve, double sign) {
  int best = 0;
  for (int i = 1; i < curve.count; i++)
    if (sign * curve.values[i] > sign * curve.values[best]) best = i;
  if (best == 0 || best == curve.count - 1) return (Extremum){curve.at[best], curve.values[best]};
  const Parabola parabola = parabola_about(curve, best);
  const double shift = -parabola.slope / (2 * parabola.bend);
  return (Extremum){curve.at[best] + shift, curve.values[best] + parabola.slope * shift / 2};
}

Extremum sampled_curve_highest(SampledCurve curve) {
  return extremum(curve, 1);
}

Extremum sampled_curve_lowest(SampledCurve curve) {
  return extremum(curve, -1);
}

double sampled_curve_frequency(SampledCurve curve) {
  const double middle = (sampled_curve_highest(curve).value + sampled_curve_lowest(curve).value) / 2;
  double first = 0, last = 0;
  int rises = 0;
  for (int i = 1; i < curve.count; i++) {
    const double below = middle - curve.values[i - 1], above = curve.values[i] - middle;
    if (!(below > 0 && above >= 0)) continue;
    last = curve.at[i - 1] + (curve.at[i] - curve.at[i - 1]) * below / (below + above);
    if (rises++ == 0) first = last;
  }
  return rises >= 3 ? (rises - 1) / (last - first) : NAN;
}
