/* The studies of k against the threshold and the size: their rows, JSON and CSV files. */
#ifndef PERMEA_COMMANDS_STUDIES_H
#define PERMEA_COMMANDS_STUDIES_H

#include "src/job/prepare.h"

/* Makes those that were asked for, if `result` is an answer. Returns STATUS_UNCONVERGED, with the studies
 * described, if one of their solves gave no answer. */
Status study_axis(Job *job, const Setup *setup, const PermeabilityRequest *request,
                  const Permeability *result, Error *err);

#endif
