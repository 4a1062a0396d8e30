/* Turns figures and users' text into JSON, and JSON into text. */
#pragma once

#include <jansson.h>
#include <stdint.h>

/* New values for json_pack's "o". JSON has no infinity or NaN, so those become null; and it is UTF-8, so each
 * byte that is not becomes U+FFFD. */
json_t *json_figure(double value);
json_t *json_figures(const double *values, int64_t count);
json_t *json_shape(const int64_t size[3]);
json_t *json_text(const char *text);

/* An array of the values, each as `encode` makes it. */
json_t *json_list(const double *values, int64_t count, json_t *(*encode)(double));

/* The text of an object or array, in a style of json_dumps, for the caller to free. NULL if memory runs out.
 */
char *json_print(const json_t *value, size_t style);
