/* How a caller follows a solve, stops it, and learns why it ended. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/comm.h"
#include "base/progress.h"
#include "src/solver/checkpointer.h"

typedef enum {
  STOP_CONVERGED,
  STOP_NO_FLOW_PATH,
  STOP_STEP_LIMIT,
  STOP_DIVERGED,
  STOP_INTERRUPTED
} StopReason;

static inline bool stop_is_answer(StopReason reason) {
  return reason == STOP_CONVERGED || reason == STOP_NO_FLOW_PATH;
}

static inline const char *stop_name(StopReason reason) {
  static const char *const names[] = {"converged", "no_flow_path", "step_limit", "diverged", "interrupted"};
  return names[reason];
}

/* Any member may be NULL. */
typedef struct {
  /* Called now and then with the relative error that is estimated to remain, and with NULL for the task when
   * there is nothing more to show. */
  void (*progress)(void *context, const char *task, int64_t steps, double error);
  void *context;
  const volatile sig_atomic_t *interrupt; /* the solve ends within a few steps of this becoming non-zero */
  const char *task;                       /* what is being solved, such as "flow along x" */
  Comm *comm;                             /* whose ranks all stop when one is interrupted */
  /* Hears the same as `progress`, with its own context. */
  void (*record)(void *recorder, const char *task, int64_t steps, double error);
  void *recorder;
  void (*work)(const char *task, double share); /* takes the place of `progress` while results are written */
  Checkpointer *checkpointer; /* of checkpoints; with one, an interrupt waits for the next chance to save */
} Monitor;

/* Collective. */
static inline bool monitor_interrupted(const Monitor *monitor) {
  if (monitor->checkpointer) return monitor->checkpointer->stopped;
  return comm_max(monitor->comm, monitor->interrupt && *monitor->interrupt) > 0;
}

/* The same, after a chance to save. The ranks ask each other only if `can_save`: that is, if the solve could
 * go on from what it holds. */
static inline bool monitor_pause(const Monitor *monitor, bool can_save) {
  if (!monitor->checkpointer) return can_save && monitor_interrupted(monitor);
  if (can_save) monitor->checkpointer->calls->offer(monitor->checkpointer, monitor->interrupt);
  return monitor->checkpointer->stopped;
}

static inline void monitor_report(const Monitor *monitor, int64_t steps, double error) {
  if (monitor->progress) monitor->progress(monitor->context, monitor->task, steps, error);
  if (monitor->record) monitor->record(monitor->recorder, monitor->task, steps, error);
}

static inline Progress monitor_work(const Monitor *monitor, const char *task) {
  return (Progress){monitor->work, task, 0, 1};
}

static inline void monitor_finish(const Monitor *monitor) {
  if (monitor->progress) monitor->progress(monitor->context, NULL, 0, 0);
  if (monitor->record) monitor->record(monitor->recorder, NULL, 0, 0);
}
