#include "src/options/expect.h"

#include <math.h>
#include <string.h>

#include "base/units.h"

static Status read_expectation(const char *text, Expectation *e, Error *err) {
  char value[40], tolerance[40];
  int used = 0;
  const int words = sscanf(text, "%63s %39s %39[^% \t] %n", e->key, value, tolerance, &used);
  e->relative = text[used] == '%';
  const char *rest = text + used + e->relative;
  if (words != 3 || rest[strspn(rest, " \t")] != '\0')
    return error_set(
        err, STATUS_INPUT,
        "cannot read '%s'; give a key of the result, its value and a tolerance, as in 'drag 5.58 1%%'", text);
  char *place = strchr(e->key, '@');
  e->at = NAN;
  if (place) {
    *place = '\0';
    TRY(quantity_parse(place + 1, DIMENSION_NONE, &e->at, err));
  }
  TRY(quantity_parse(value, DIMENSION_NONE, &e->value, err));
  TRY(quantity_parse(tolerance, DIMENSION_NONE, &e->tolerance, err));
  if (e->tolerance < 0 || (e->relative && e->value == 0))
    return error_set(err, STATUS_INPUT,
                     "in '%s', give a tolerance that is not negative, and no percentage of 0", text);
  if (e->relative) e->tolerance *= fabs(e->value) / 100;
  return STATUS_OK;
}

static bool is_same_figure(const Expectation *a, const Expectation *b) {
  return strcmp(a->key, b->key) == 0 && (a->at == b->at || (isnan(a->at) && isnan(b->at)));
}

Status expectations_add(Expectations *expectations, const char *text, Error *err) {
  Expectation added;
  TRY(read_expectation(text, &added, err));
  int place = 0;
  while (place < expectations->count && !is_same_figure(&expectations->items[place], &added)) place++;
  if (place == EXPECTATION_LIMIT)
    return error_set(err, STATUS_INPUT, "at most %d values can be expected", EXPECTATION_LIMIT);
  expectations->items[place] = added;
  if (place == expectations->count) expectations->count++;
  return STATUS_OK;
}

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
