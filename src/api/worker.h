/* A thread of the library's own, on which a job runs while the caller's thread hears of its progress. The
 * locale, the OpenMP settings and threads, and the floating-point modes belong to a thread, so the job
 * neither depends on the caller's nor changes them. */
#pragma once

#include "base/error.h"
#include "include/permea.h"
#include "src/solver/monitor.h"

typedef Status Work(void *context, const Monitor *monitor, Error *err);

/* Returns what `work` does, once it has ended. Sets *cancelled if the options' callback asked for that. */
Status worker_run(Work *work, void *context, const permea_options *options, bool *cancelled, Error *err);
