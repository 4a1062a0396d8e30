#include "src/job/expectations.h"

#include <math.h>
#include <string.h>

static double interpolate(const json_t *places, const json_t *values, double at) {
  for (size_t i = 1; i < json_array_size(places); i++) {
    const double from = number_in(places, i - 1), to = number_in(places, i);
    if (!(from <= at && at <= to)) continue;
    const double share = (at - from) / (to - from);
    return (1 - share) * number_in(values, i - 1) + share * number_in(values, i);
  }
  return NAN;
}

/* NaN if the result has no such figure. */
static double look_up(json_t *root, Expectation e) {
  const json_t *found = member_at(root, e.key);
  if (isnan(e.at)) return number_of(found);
  char *last_dot = strrchr(e.key, '.');
  if (last_dot) *last_dot = '\0';
  json_t *owner = last_dot ? member_at(root, e.key) : root;
  return interpolate(json_object_iter_value(json_object_iter(owner)), found, e.at);
}

static void print_row(Summary *summary, const Expectation *e, double found, bool met) {
  const double scale = e->relative ? 100 / fabs(e->value) : 1;
  const char *unit = e->relative ? " %" : "";
  char label[96], departure[32], allowed[32];
  snprintf(label, sizeof label, isnan(e->at) ? "%s" : "%s@%g", e->key, e->at);
  snprintf(departure, sizeof departure, "%+.2g%s", scale * (found - e->value), unit);
  snprintf(allowed, sizeof allowed, "%g%s", scale * e->tolerance, unit);
  if (isnan(found))
    summary_row(summary, "", "%-12s %-12.6g %s is not in the result", "none", e->value, label);
  else
    summary_row(summary, met ? "met" : "MISSED", "%-12.6g %-12.6g %-10s %-9s %s", found, e->value, departure,
                allowed, label);
}

void expectations_judge(const Expectations *expectations, Summary *summary, Messages *messages) {
  if (expectations->count == 0) return;
  summary_heading(summary, "%-22s %-12s %-12s %-10s %s", "Expected values", "Result", "Expected", "Off by",
                  "Allowed");
  int missed = 0;
  for (const Expectation *e = expectations->items; e < expectations->items + expectations->count; e++) {
    const double found = look_up(summary->root, *e);
    const bool met = fabs(found - e->value) <= e->tolerance;
    missed += !met;
    print_row(summary, e, found, met);
    summary_put(summary, summary_append(summary, summary_array(summary, summary->root, KEY(expected))),
                "{so so so sf sf sb}", KEY(key), json_text(e->key), KEY(at), json_figure(e->at), KEY(result),
                json_figure(found), KEY(value), e->value, KEY(tolerance), e->tolerance, KEY(met), met);
  }
  if (missed > 0) messages_add(messages, MESSAGE_EXPECTATIONS_MISSED, missed, expectations->count);
}
