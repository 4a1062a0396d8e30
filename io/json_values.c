#include "io/json_values.h"

#include <math.h>
#include <stdlib.h>

#include <glib.h>

json_t *json_figure(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_list(const double *values, int64_t count, json_t *(*encode)(double)) {
  json_t *array = json_array();
  for (int64_t i = 0; i < count; i++)
    if (json_array_append_new(array, encode(values[i])) != 0) {
      json_decref(array);
      return NULL;
    }
  return array;
}

json_t *json_figures(const double *values, int64_t count) {
  return json_list(values, count, json_figure);
}

json_t *json_shape(const int64_t size[3]) {
  return json_pack("[III]", (json_int_t)size[0], (json_int_t)size[1], (json_int_t)size[2]);
}

json_t *json_text(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}

/* Not json_dumps, which leaves out a key when its buffer cannot grow, and reports success. */
char *json_print(const json_t *value, size_t style) {
  const size_t length = json_dumpb(value, NULL, 0, style);
  char *text = length > 0 ? calloc(length + 1, 1) : NULL;
  if (text && json_dumpb(value, text, length, style) == length) return text;
  free(text);
  return NULL;
}
