/* Follows the flow from face to face of the voxels. A line only crosses faces that carry flux, so it cannot
 * enter solid. */
#pragma once

#include "src/lattice/fluxes.h"

typedef enum {
  PARTICLE_MOVING,
  PARTICLE_ARRIVED,  /* at the outlet */
  PARTICLE_RETURNED, /* to the inlet: it was part of an eddy there, and of no flow through the sample */
  PARTICLE_LOST,     /* in still water, or circling */
} ParticleState;

typedef struct {
  int line;
  ParticleState state;
  Voxel voxel;      /* of the whole box */
  double within[3]; /* that voxel, from 0 to 1 */
  double time_s;
  int64_t marks; /* that it has left */
} Particle;

/* Where a line meets a face. Pressure and speed are those of the voxel that it has just crossed. */
typedef struct {
  int line;
  int64_t order; /* among the line's marks */
  double at[3];  /* in voxels from the low corner of the box */
  double time_s;
  float speed_m_s;
  float pressure; /* as among the field's values */
  bool begins;    /* the line starts here, or comes back in through a periodic side */
} TrackPoint;

typedef struct {
  TrackPoint *marks;
  int64_t count, capacity;
} Track;

/* False if memory ran out. */
bool track_add(Track *track, const TrackPoint *mark);

/* Whether it is still moving, and in this rank's slab. */
static inline bool particle_is_here(const Field *field, const Particle *particle) {
  const Range slices = mask_slices(field->fluid);
  return particle->state == PARTICLE_MOVING && particle->voxel.x[2] >= slices.begin &&
         particle->voxel.x[2] < slices.end;
}

/* Moves a particle on for as long as that holds. After `limit` marks it is lost. False if memory ran out. */
bool particle_advance(const Fluxes *fluxes, int64_t limit, Particle *particle, Track *track);
