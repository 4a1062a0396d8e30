/* Flow with inertia followed in time, until it is steady or its time mean is known. */
#pragma once

#include "src/solver/channel.h"

/* Runs a started channel in epochs of growing length. The answer is the mean over the last; all before it
 * count as the transient. Unless the flow diverges, `field` receives the mean moments, and the channel's
 * profile goes with them. */
Status transient_solve(Channel *channel, const Tolerances *tolerances, const Monitor *monitor,
                       Outcome *outcome, float *field, Error *err);
