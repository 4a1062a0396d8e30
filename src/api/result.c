#include "src/api/result.h"

#include <stdlib.h>
#include <string.h>

Status result_take_summary(permea_result *result, const Summary *summary, Error *err) {
  result->json = strdup(summary->json);
  result->summary = strdup(summary->text);
  result->root = json_loads(summary->json, 0, NULL);
  return result->json && result->summary && result->root ? STATUS_OK : error_memory(err, "the result");
}

void permea_free(permea_result *result) {
  if (!result) return;
  free(result->json);
  free(result->summary);
  json_decref(result->root);
  field_copies_release(&result->fields);
  free(result);
}

const char *permea_message(const permea_result *result) {
  return result ? result->error.message : "out of memory for the result";
}

const char *permea_json(const permea_result *result) {
  return result ? result->json : NULL;
}

const char *permea_summary(const permea_result *result) {
  return result ? result->summary : NULL;
}

static const json_t *find(const permea_result *result, const char *path) {
  return result && path ? member_at(result->root, path) : NULL;
}

double permea_number(const permea_result *result, const char *path) {
  const json_t *value = find(result, path);
  return json_is_boolean(value) ? json_is_true(value) : number_of(value);
}

const char *permea_text(const permea_result *result, const char *path) {
  return json_string_value(find(result, path));
}

size_t permea_count(const permea_result *result, const char *path) {
  return json_array_size(find(result, path));
}
