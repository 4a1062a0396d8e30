/* Reads values out of JSON by a path of keys and places, such as "points.0.gradient_pa_m". What is missing,
 * or is of another type, gives NULL, NaN or "". */
#pragma once

#include <jansson.h>
#include <stdbool.h>

json_t *member_at(const json_t *root, const char *path);
double number_at(const json_t *root, const char *path);
const char *text_at(const json_t *root, const char *path);
bool text_is(const json_t *root, const char *path, const char *text);

/* The same for a value itself, and for an item of an array. */
double number_of(const json_t *value);
double number_in(const json_t *array, size_t index);
