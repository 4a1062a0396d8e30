/* The studies of k against the threshold and the size: their rows, JSON and CSV files. */
#pragma once

#include "src/job/prepare.h"

/* Makes those that were asked for, if `result` is an answer. Returns STATUS_UNCONVERGED, with the studies
 * described, if one of their solves gave no answer. */
Status study_axis(Job *job, const Setup *setup, const PermeabilityRequest *request,
                  const Permeability *result, Error *err);
