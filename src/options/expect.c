#include "src/options/expect.h"

#include <math.h>
#include <stdio.h>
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
