#include "src/job/report.h"

#include <stdarg.h>
#include <stdlib.h>

Status report_begin(Report *report, const char *command, Error *err) {
  *report = (Report){.root = json_pack("{si ss ss}", KEY(format), RESULT_FORMAT, KEY(version), PERMEA_VERSION,
                                       KEY(command), command)};
  report->rows = open_memstream(&report->text, &report->text_length);
  return report->root && report->rows ? STATUS_OK : error_memory(err, "the result");
}

void report_release(Report *report) {
  if (report->rows) fclose(report->rows);
  json_decref(report->root);
  free(report->text);
  free(report->json);
}

static void finish_line(Report *report, const char *format, va_list arguments) {
  report->failed |= vfprintf(report->rows, format, arguments) < 0 || fputc('\n', report->rows) == EOF;
}

void report_heading(Report *report, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report->failed |= ftell(report->rows) > 0 && fputc('\n', report->rows) == EOF;
  finish_line(report, format, arguments);
  va_end(arguments);
}

void report_row(Report *report, const char *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report->failed |= fprintf(report->rows, "  %-20s ", label) < 0;
  finish_line(report, format, arguments);
  va_end(arguments);
}

void report_put(Report *report, json_t *object, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report->failed |= json_object_update_new(object, json_vpack_ex(NULL, 0, format, arguments)) != 0;
  va_end(arguments);
}

static json_t *member(Report *report, json_t *parent, const char *key, json_t *(*create)(void)) {
  if (!json_object_get(parent, key)) report->failed |= json_object_set_new(parent, key, create()) != 0;
  return json_object_get(parent, key);
}

json_t *report_object(Report *report, json_t *parent, const char *key) {
  return member(report, parent, key, json_object);
}

json_t *report_array(Report *report, json_t *parent, const char *key) {
  return member(report, parent, key, json_array);
}

json_t *report_axis(Report *report, int axis) {
  return report_object(report, report_object(report, report->root, KEY(axes)), axis_name(axis));
}

json_t *report_append(Report *report, json_t *array) {
  json_t *object = json_object();
  if (json_array_append_new(array, object) == 0) return object;
  report->failed = true;
  return NULL;
}

Status report_finish(Report *report, const Messages *messages, Error *err) {
  json_t *lists[] = {[LEVEL_NOTICE] = report_array(report, report->root, KEY(notices)),
                     [LEVEL_WARNING] = report_array(report, report->root, KEY(warnings))};
  json_t *coded = report_array(report, report->root, KEY(messages));
  for (int64_t i = 0; i < messages->count; i++) {
    const Message *message = &messages->items[i];
    json_t *text = json_text(message->text);
    report_put(report, report_append(report, coded), "{ss ss sO}", KEY(level),
               message_level_name(message->level), KEY(code), message->code, KEY(text), text);
    report->failed |= json_array_append_new(lists[message->level], text) != 0;
  }
  report->failed |= messages->failed;
  report->failed |= fflush(report->rows) != 0;
  report->json = json_print(report->root, RESULT_STYLE);
  return report->json && !report->failed ? STATUS_OK : error_memory(err, "the result");
}
