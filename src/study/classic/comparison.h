/* A second run to hold a finished one against. */
#pragma once

#include "src/study/classic/metrics.h"

typedef enum {
  COMPARE_OFF,
  COMPARE_CPU,     /* the same on the CPU in double precision: how far the two fields differ */
  COMPARE_COARSER, /* half the resolution and twice the Mach number: the order at which the error falls */
} Comparison;

/* Refuses a comparison that cannot be made, before the first run. */
Status comparison_check(Comparison comparison, const Problem *problem, const Conditions *conditions,
                        Error *err);

/* `run` has fetched its field, and `metrics` are its own, to which the comparison is added. If the second
 * run does not finish, the status is STATUS_UNCONVERGED. */
Status comparison_make(Comparison comparison, const TransientRun *run, const Monitor *monitor,
                       Metrics *metrics, Error *err);
