/* Steady flow with inertia, by the accelerated cycle of creeping flow. Mixing can settle on a steady flow
 * that nature would leave, so this is only for Reynolds numbers at which no flow is unsteady. */
#pragma once

#include "src/solver/channel.h"

/* On the pore velocity and the wetted diameter. Wakes in beds, foams and channels start to shed above 150. */
#define STEADY_REYNOLDS_LIMIT 100.0

/* Runs a started channel. `mobility` is the sample's creeping permeability over its porosity. If the cycles
 * stop gaining, the outcome is STOP_DIVERGED. Unless it is, `field` receives the moments, and the channel's
 * profile goes with them. */
Status steady_solve(Channel *channel, double mobility, const Tolerances *tolerances, const Monitor *monitor,
                    Outcome *outcome, float *field, Error *err);
