#include "src/report/history.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "base/grow.h"

static void trace_add(Trace *trace, int64_t steps, double error) {
  const bool last_was_extra = trace->seen > 0 && (trace->seen - 1) % trace->stride != 0;
  trace->count -= last_was_extra;
  if (trace->count == TRACE_LIMIT) {
    trace->count /= 2;
    trace->stride *= 2;
    for (ptrdiff_t i = 0; i < trace->count; i++)
      trace->steps[i] = trace->steps[2 * i], trace->errors[i] = trace->errors[2 * i];
  }
  trace->steps[trace->count] = (double)steps;
  trace->errors[trace->count++] = error;
  trace->seen++;
}

static bool begin_trace(History *history, const char *task) {
  Trace *traces = grow(history->traces, &history->capacity, history->count + 1, sizeof *traces);
  history->failed |= !traces;
  if (!traces) return false;
  history->traces = traces;
  Trace *trace = &traces[history->count++];
  *trace = (Trace){.stride = 1};
  snprintf(trace->task, sizeof trace->task, "%s", task);
  return true;
}

void history_record(void *history, const char *task, int64_t steps, double error) {
  History *h = history;
  h->open = task && (h->open || begin_trace(h, task));
  if (h->open) trace_add(&h->traces[h->count - 1], steps, isfinite(error) ? error : NAN);
}

void history_release(History *history) {
  free(history->traces);
  *history = (History){.traces = NULL};
}

const Trace *history_find(const History *history, const char *task, const Trace *after) {
  for (int64_t i = after ? after - history->traces + 1 : 0; i < history->count; i++)
    if (strcmp(history->traces[i].task, task) == 0) return &history->traces[i];
  return NULL;
}
