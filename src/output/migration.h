/* What ranks tell each other of streamlines. Both functions are collective. */
#pragma once

#include "src/output/particle.h"

/* Puts the particles that each rank has moved into every rank's list of all, by their lines. */
Status migrate_particles(Comm *comm, const Particle *moved, int count, Particle *all, Error *err);

/* Each rank has the marks that fell in its slab. Moves them all to the leader, in order. */
Status gather_tracks(Comm *comm, Track *tracks, int count, Error *err);
