#include "src/job/summary.h"

#include <glib.h>
#include <stdarg.h>
#include <stdlib.h>

Status summary_begin(Summary *summary, const char *command, Error *err) {
  *summary = (Summary){.root = json_pack("{si ss ss}", KEY(format), RESULT_FORMAT, KEY(version),
                                         PERMEA_VERSION, KEY(command), command)};
  summary->rows = open_memstream(&summary->text, &summary->text_length);
  return summary->root && summary->rows ? STATUS_OK : error_memory(err, "the result");
}

void summary_release(Summary *summary) {
  if (summary->rows) fclose(summary->rows);
  json_decref(summary->root);
  free(summary->text);
  free(summary->json);
}

static void finish_line(Summary *summary, const char *format, va_list arguments) {
  summary->failed |= vfprintf(summary->rows, format, arguments) < 0 || fputc('\n', summary->rows) == EOF;
}

void summary_lead(Summary *summary, const char *format, ...) {
  char line[sizeof summary->lead];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  g_strlcat(summary->lead, line, sizeof summary->lead);
  g_strlcat(summary->lead, "\n", sizeof summary->lead);
}

static void put_lead_first(Summary *summary) {
  summary->failed |= fclose(summary->rows) != 0;
  char *rows = summary->text;
  summary->text = NULL;
  summary->rows = open_memstream(&summary->text, &summary->text_length);
  summary->failed |= !summary->rows || !rows || fprintf(summary->rows, "%s\n%s", summary->lead, rows) < 0;
  free(rows);
}

void summary_heading(Summary *summary, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  summary->failed |= ftell(summary->rows) > 0 && fputc('\n', summary->rows) == EOF;
  finish_line(summary, format, arguments);
  va_end(arguments);
}

void summary_row(Summary *summary, const char *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  summary->failed |= fprintf(summary->rows, "  %-20s ", label) < 0;
  finish_line(summary, format, arguments);
  va_end(arguments);
}

void summary_put(Summary *summary, json_t *object, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  summary->failed |= json_object_update_new(object, json_vpack_ex(NULL, 0, format, arguments)) != 0;
  va_end(arguments);
}

static json_t *member(Summary *summary, json_t *parent, const char *key, json_t *(*create)(void)) {
  if (!json_object_get(parent, key)) summary->failed |= json_object_set_new(parent, key, create()) != 0;
  return json_object_get(parent, key);
}

json_t *summary_object(Summary *summary, json_t *parent, const char *key) {
  return member(summary, parent, key, json_object);
}

json_t *summary_array(Summary *summary, json_t *parent, const char *key) {
  return member(summary, parent, key, json_array);
}

json_t *summary_axis(Summary *summary, int axis) {
  return summary_object(summary, summary_object(summary, summary->root, KEY(axes)), axis_name(axis));
}

json_t *summary_append(Summary *summary, json_t *array) {
  json_t *object = json_object();
  if (json_array_append_new(array, object) == 0) return object;
  summary->failed = true;
  return NULL;
}

Status summary_finish(Summary *summary, const Messages *messages, Error *err) {
  json_t *lists[] = {[LEVEL_NOTICE] = summary_array(summary, summary->root, KEY(notices)),
                     [LEVEL_WARNING] = summary_array(summary, summary->root, KEY(warnings))};
  json_t *coded = summary_array(summary, summary->root, KEY(messages));
  for (int64_t i = 0; i < messages->count; i++) {
    const Message *message = &messages->items[i];
    json_t *text = json_text(message->text);
    summary_put(summary, summary_append(summary, coded), "{ss ss sO}", KEY(level),
                message_level_name(message->level), KEY(code), message->code, KEY(text), text);
    summary->failed |= json_array_append_new(lists[message->level], text) != 0;
  }
  summary->failed |= messages->failed;
  if (*summary->lead) put_lead_first(summary);
  summary->failed |= !summary->rows || fflush(summary->rows) != 0;
  summary->json = json_print(summary->root, RESULT_STYLE);
  return summary->json && !summary->failed ? STATUS_OK : error_memory(err, "the result");
}
