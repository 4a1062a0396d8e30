/* What the user is told of a solve of a permeability run that gave no answer. */
#pragma once

#include "src/solver/monitor.h"

/* STATUS_UNCONVERGED, unless `stop` is an answer. `solve` names what stopped, such as "the run". */
Status stop_check(StopReason stop, const char *solve, int axis, Error *err);
