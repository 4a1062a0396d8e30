/* A problem followed in time, a row of its time series at a time. On several ranks every call is collective,
 * and every rank has the whole time series. */
#pragma once

#include "src/lattice/field.h"
#include "src/study/classic/domain.h"
#include "src/study/classic/time_series.h"

struct TransientRun {
  Domain domain;
  TimeSeries time_series;
  int64_t row_steps, last_step; /* between rows, and at the end */
  StopReason stop;              /* STOP_STEP_LIMIT on the way, and STOP_CONVERGED at the end */
  /* As of run_fetch, MOMENT_COUNT arrays of one value a node: pressure and velocity; Q and vorticity. */
  float *values, *vortices;
};

/* Its time series has the row of time 0. The caller releases *out with run_destroy. */
Status run_create(Backend *backend, const Problem *problem, const Conditions *conditions, Precision precision,
                  TransientRun **out, Error *err);
void run_destroy(TransientRun *run);

static inline bool run_is_over(const TransientRun *run) {
  return run->stop != STOP_STEP_LIMIT;
}

/* Steps on to the next row, unless the run diverges or is interrupted. Neither is a failure: see run->stop.
 */
Status run_advance(TransientRun *run, const Monitor *monitor, Error *err);

/* Of a TransientRun. */
Serialiser serialise_run;

/* Brings the field of the last row to the host. */
Status run_fetch(TransientRun *run, Error *err);

/* That field, for writing. Its units are the problem's. */
Field run_field(const TransientRun *run);

/* Those of this rank. */
static inline int64_t run_nodes(const TransientRun *run) {
  return run->domain.flow->lattice->nodes;
}

static inline int64_t run_whole_nodes(const TransientRun *run) {
  return run->domain.flow->lattice->whole_nodes;
}

static inline Comm *run_comm(const TransientRun *run) {
  return run->domain.fluid->slab.comm;
}

/* The time between rows. */
static inline double run_row_time(const TransientRun *run) {
  return (double)run->row_steps / problem_time(run->domain.problem, &run->domain.conditions);
}

/* The number of the series' columns that it fills. */
static inline int run_columns(const TransientRun *run) {
  return domain_is_channel(&run->domain) ? COLUMN_COUNT : COLUMN_DRAG;
}
