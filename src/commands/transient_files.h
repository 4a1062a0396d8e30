/* The files of `permea transient`. Without --out these write nothing. */
#pragma once

#include "src/job/job.h"
#include "src/study/classic/metrics.h"

extern const char *const COLUMN_NAMES[COLUMN_COUNT];

/* Of each centre line: its own, that of its coordinate and that of its velocity. */
extern const char *const LINE_NAMES[2][3];

static inline bool transient_has_frames(const Job *job) {
  return *job->settings.out && job->settings.paraview.field.arrays;
}

Status transient_save_series(const Job *job, const TransientRun *run, Error *err);

/* Writes the field that the run has fetched as its next frame, and brings the index and the series up to
 * date. */
Status transient_save_frame(const Job *job, TransientRun *run, Error *err);

Status transient_save_lines(const Job *job, const Metrics *metrics, Error *err);
