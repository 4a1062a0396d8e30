/* Where streamlines start. */
#pragma once

#include "src/output/particle.h"

/* Puts *count particles on the inlet face, so that each stands for the same share of the inflow. Any first
 * few of them do so too. With no inflow, *count becomes 0. Those that start on other ranks are nowhere.
 * Collective. */
Status seeds_place(const Fluxes *fluxes, int *count, Particle *particles, Error *err);
