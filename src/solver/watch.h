/* How a caller follows a solve, stops it, and learns why it ended. */
#ifndef PERMEA_SOLVER_WATCH_H
#define PERMEA_SOLVER_WATCH_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include "src/base/progress.h"
#include "src/base/team.h"
#include "src/solver/keeper.h"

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
  Team *team;                             /* whose ranks all stop when one is interrupted */
  /* Hears the same as `progress`, with its own context. */
  void (*record)(void *recorder, const char *task, int64_t steps, double error);
  void *recorder;
  void (*work)(const char *task, double share); /* takes the place of `progress` while results are written */
  Keeper *keeper; /* of checkpoints; with one, an interrupt waits for the next chance to save */
} Watch;

/* Collective. */
static inline bool watch_interrupted(const Watch *watch) {
  if (watch->keeper) return watch->keeper->stopped;
  return team_max(watch->team, watch->interrupt && *watch->interrupt) > 0;
}

/* The same, after a chance to save. The ranks ask each other only if `can_save`: that is, if the solve could
 * go on from what it holds. */
static inline bool watch_pause(const Watch *watch, bool can_save) {
  if (!watch->keeper) return can_save && watch_interrupted(watch);
  if (can_save) watch->keeper->calls->offer(watch->keeper, watch->interrupt);
  return watch->keeper->stopped;
}

static inline void watch_report(const Watch *watch, int64_t steps, double error) {
  if (watch->progress) watch->progress(watch->context, watch->task, steps, error);
  if (watch->record) watch->record(watch->recorder, watch->task, steps, error);
}

static inline Progress watch_work(const Watch *watch, const char *task) {
  return (Progress){watch->work, task, 0, 1};
}

static inline void watch_finish(const Watch *watch) {
  if (watch->progress) watch->progress(watch->context, NULL, 0, 0);
  if (watch->record) watch->record(watch->recorder, NULL, 0, 0);
}

#endif
