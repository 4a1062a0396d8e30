/* How a long pass over data shows how far it is. */
#pragma once

/* One part of a task. Zero-initialised, it shows nothing. */
typedef struct {
  void (*show)(const char *task, double share); /* called by one thread at a time */
  const char *task;                             /* such as "writing the field" */
  double from, to;                              /* the shares of the task between which this part lies */
} Progress;

static inline void progress_report(Progress progress, double share) {
  if (progress.show) progress.show(progress.task, progress.from + share * (progress.to - progress.from));
}

/* What lies between two shares of this part. */
static inline Progress progress_part(Progress progress, double from, double to) {
  const double span = progress.to - progress.from;
  return (Progress){progress.show, progress.task, progress.from + from * span, progress.from + to * span};
}
