/* A command's result, gathered in both of its forms: rows of text for people, and JSON for programs. */
#ifndef PERMEA_JOB_REPORT_H
#define PERMEA_JOB_REPORT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "io/json_paths.h"
#include "io/json_values.h"
#include "io/result_keys.h"
#include "src/base/axes.h"
#include "src/base/error.h"
#include "src/base/messages.h"

/* The version of result.json. Keys may be added without raising it. */
enum { RESULT_FORMAT = 1 };

#define RESULT_STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(15))

/* Additions cannot fail on their own: report_finish says if memory ran out in any. */
typedef struct {
  json_t *root;
  FILE *rows;
  bool failed;
  char *text, *json; /* after report_finish */
  size_t text_length;
} Report;

/* The caller calls report_release, after a failure too. */
Status report_begin(Report *report, const char *command, Error *err);
void report_release(Report *report);

void report_heading(Report *report, const char *format, ...) __attribute__((format(printf, 2, 3)));
void report_row(Report *report, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds members to an object, from arguments as for json_pack. */
void report_put(Report *report, json_t *object, const char *format, ...);

/* The object or array under `key`, which is added if it is missing. NULL if that fails. */
json_t *report_object(Report *report, json_t *parent, const char *key);
json_t *report_array(Report *report, json_t *parent, const char *key);

/* The object of the result along one axis, in the same way. */
json_t *report_axis(Report *report, int axis);
/* A new object at the end of an array. NULL if that fails. */
json_t *report_append(Report *report, json_t *array);

/* Adds the messages to the JSON, and fills in `text` and `json`. */
Status report_finish(Report *report, const Messages *messages, Error *err);

#endif
