#include "src/solver/taps.h"

#include <math.h>

/* The value at the face between plane `face` and the one before it, on the line through planes a and b. */
static double extrapolate(const double *profile, int64_t a, int64_t b, int64_t face) {
  return a == b ? profile[a]
                : profile[a] + (profile[b] - profile[a]) * ((double)(face - a) - 0.5) / (double)(b - a);
}

/* Each face is approached from its buffer, if it has one, so that the losses on entry and exit are included.
 */
double taps_drop(const Duct *duct, const double *profile) {
  const int64_t first = duct->plan.run_in, last = first + duct->length, planes = duct_planes(duct);
  const int64_t before = first >= 2 ? first - 2 : 0, after = last + 1 < planes ? last + 1 : planes - 1;
  return extrapolate(profile, before, before + 1 < planes ? before + 1 : before, first) -
         extrapolate(profile, after, after > 0 ? after - 1 : after, last);
}

/* The difference between two bands, each about a pore long and a pore from its end of the sample. In a sample
 * that repeats, they are whole periods apart, so that its pattern cancels. */
double taps_gradient(const Duct *duct, const double *profile) {
  const int64_t length = duct->length;
  const int64_t band =
      (int64_t)fmax(1, fmin(fmax(duct->wetted_diameter, (double)length / 20), (double)length / 5));
  int64_t apart = length - 3 * band;
  if (apart < 1) return taps_drop(duct, profile) / (double)length;
  if (duct->period < length) apart = apart > duct->period ? apart - apart % duct->period : duct->period;
  const double *first = profile + duct->plan.run_in + (length - apart - band) / 2;
  double fall = 0;
  for (int64_t i = 0; i < band; i++) fall += first[i] - first[i + apart];
  return fall / (double)(band * apart);
}
