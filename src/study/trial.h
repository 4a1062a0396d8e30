/* One of the further solves that a study makes: of a sub-volume, or at another threshold. */
#pragma once

#include "src/study/permeability.h"

typedef struct {
  double porosity, connected_porosity, permeability_m2;
  StopReason stop;
} Trial;

/* A sample that has been solved, and what it takes to solve others in the same way. */
typedef struct {
  Backend *backend;
  const Sample *sample;
  const PermeabilityRequest *request;
  const Permeability *result;
  const Monitor *monitor;
} Baseline;

Trial trial_of(const Sample *sample, const Permeability *result);

/* Solves `sample` for k alone, with the baseline's solver settings. */
Status trial_run(const Baseline *baseline, const Sample *sample, Faces faces, Trial *trial, Error *err);

/* k at the lower threshold, the baseline's own and the higher one. The baseline is a scan that was loaded
 * with `options`, which hold a threshold step. */
Status trial_thresholds(const Baseline *baseline, const char *input, const SampleOptions *options,
                        Trial trials[3], Error *err);
