/* How the error of each solve fell, as a Monitor reports it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TRACE_LIMIT = 128 };

/* One solve. A long one is thinned evenly, but keeps its last reading. */
typedef struct {
  char task[64];
  int count;
  int64_t seen, stride;
  double steps[TRACE_LIMIT], errors[TRACE_LIMIT];
} Trace;

/* Zero-initialise before use. */
typedef struct {
  Trace *traces; /* in the order of the solves */
  int64_t count, capacity;
  bool open;   /* the last is still being solved */
  bool failed; /* memory ran out */
} History;

/* For Monitor.record, with a History as its context. */
void history_record(void *history, const char *task, int64_t steps, double error);
void history_release(History *history);

/* The first solve of this task after `after`, which may be NULL; or NULL. */
const Trace *history_find(const History *history, const char *task, const Trace *after);
