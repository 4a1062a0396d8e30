#include "src/commands/answer_means.h"

#include "base/interval.h"
#include "base/units.h"

/* Of the axes from `first` to `last`. They share their walls and their threshold, so their errors are taken
 * to go together, and the mean's interval is no narrower than theirs. */
static Interval geometric_mean(const json_t *axes, int first, int last) {
  const double power = 1.0 / (last - first + 1);
  Interval mean = {1, 1, 1};
  for (int axis = first; axis <= last; axis++) {
    const json_t *flow = json_object_get(axes, axis_name(axis));
    mean.best *= pow(number_at(flow, KEY(permeability_m2)), power);
    mean.low *= pow(number_at(flow, KEY(interval.low_m2)), power);
    mean.high *= pow(number_at(flow, KEY(interval.high_m2)), power);
  }
  return mean;
}

/* What the two errors share would cancel, but that share is not known, so they count as independent. */
static Interval ratio_of(Interval kv, Interval kh) {
  const double best = kv.best / kh.best;
  if (!isfinite(best)) return (Interval){NAN, NAN, NAN};
  if (best == 0) return (Interval){0, kv.low, NAN};
  return (Interval){best, best / exp(hypot(log(kv.best / kv.low), log(kh.high / kh.best))),
                    best * exp(hypot(log(kv.high / kv.best), log(kh.best / kh.low)))};
}

static void put_permeability(Summary *summary, const char *key, Interval k) {
  json_t *object = summary_object(summary, summary->root, key);
  summary_put(summary, object, "{so so sn}", KEY(permeability_m2), json_figure(k.best), KEY(permeability_mD),
              json_figure(k.best / MILLIDARCY_M2), KEY(interval));
  if (isnan(k.low)) return;
  summary_put(summary, object, "{s{so so so so}}", KEY(interval), KEY(low_m2), json_figure(k.low),
              KEY(high_m2), json_figure(k.high), KEY(low_mD), json_figure(k.low / MILLIDARCY_M2),
              KEY(high_mD), json_figure(k.high / MILLIDARCY_M2));
}

void answer_put_means(Summary *summary) {
  const json_t *axes = member_at(summary->root, KEY(axes));
  for (int axis = 0; axis < 3; axis++)
    if (!answer_is_final(json_object_get(axes, axis_name(axis)))) return;
  put_permeability(summary, KEY(mean), geometric_mean(axes, 0, 2));
  const Interval kh = geometric_mean(axes, 0, 1), ratio = ratio_of(geometric_mean(axes, 2, 2), kh);
  put_permeability(summary, KEY(horizontal), kh);
  summary_put(summary, summary->root, "{s{so so so}}", KEY(kv_kh), KEY(value), json_figure(ratio.best),
              KEY(low), json_figure(ratio.low), KEY(high), json_figure(ratio.high));
}
