#include "src/checkpoint/tree.h"

#include <glib.h>
#include <stdlib.h>

#include "io/json_values.h"

/* The object that holds the last key of the path, to which *key moves on. */
static json_t *find_owner(json_t *tree, const char **key, bool creates) {
  for (const char *slash = NULL; tree && (slash = strchr(*key, '/')); *key = slash + 1) {
    const size_t length = (size_t)(slash - *key);
    if (creates && !json_object_getn(tree, *key, length))
      json_object_setn_new(tree, *key, length, json_object());
    tree = json_object_getn(tree, *key, length);
  }
  return tree;
}

json_t *tree_get(json_t *tree, const char *path) {
  const json_t *owner = find_owner(tree, &path, false);
  return json_object_get(owner, path);
}

void tree_remove(json_t *tree, const char *path) {
  json_t *owner = find_owner(tree, &path, false);
  json_object_del(owner, path);
}

static void put(json_t *tree, const Archive *at, json_t *value) {
  const char *key = at->path;
  json_t *owner = find_owner(tree, &key, true);
  Error err;
  if (json_object_set_new(owner, key, value) != 0)
    archive_fail(at, error_memory(&err, "the checkpoint"), &err);
}

static void report_missing(const Archive *at) {
  Error err;
  archive_fail(at, error_set(&err, STATUS_INPUT, "it lacks %s", at->path), &err);
}

/* JSON has no infinity or NaN, so those are text. */
static json_t *encode(double value) {
  if (isfinite(value)) return json_real(value);
  return json_string(isnan(value) ? "nan" : (value > 0 ? "inf" : "-inf"));
}

static double decode(const json_t *value) {
  return json_is_string(value) ? strtod(json_string_value(value), NULL) : json_number_value(value);
}

void tree_numbers(json_t *tree, const Archive *at, double *values, int64_t count) {
  const json_t *found = tree_get(tree, at->path);
  if (!at->loading) put(tree, at, count == 1 ? encode(*values) : json_list(values, count, encode));
  else if (count == 1 && found) *values = decode(found);
  else if (!json_is_array(found) || json_array_size(found) != (size_t)count) report_missing(at);
  else
    for (int64_t i = 0; i < count; i++) values[i] = decode(json_array_get(found, (size_t)i));
}

/* JSON is UTF-8, which a file's name need not be, so text is escaped as in C. */
char *tree_text(json_t *tree, const Archive *at, const char *text) {
  if (at->loading) {
    const char *found = json_string_value(tree_get(tree, at->path));
    if (!found) report_missing(at);
    return found ? g_strcompress(found) : NULL;
  }
  char *escaped = g_strescape(text, "\n\"");
  put(tree, at, json_string(escaped));
  g_free(escaped);
  return NULL;
}
