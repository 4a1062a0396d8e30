/* A problem on a back end: its nodes, its boundaries and its starting field. */
#pragma once

#include "src/study/classic/problem.h"

/* It points into itself, so it must stay where it was built. */
typedef struct {
  const Problem *problem;
  Conditions conditions;
  double length, speed; /* L and U in lattice units */
  Mask *fluid;
  Flow *flow;
  void *mean; /* the moments that were last sampled */
  /* A channel has these, and its flow is the channel's: */
  Duct duct;
  Channel channel;
  /* A box has these: */
  Lattice *lattice;
  Flow boxed;
} Domain;

/* The back end's communicator has no more ranks than there are slices. Leaves the flow started, and its first
 * moments in `mean`. */
Status domain_build(Backend *backend, const Problem *problem, const Conditions *conditions,
                    Precision precision, Domain *domain, Error *err);
void domain_release(Domain *domain);

static inline bool domain_is_channel(const Domain *domain) {
  return domain->problem->boundaries == BOUNDARIES_FED_CHANNEL ||
         domain->problem->boundaries == BOUNDARIES_OPEN_CHANNEL;
}

/* Takes two steps, and leaves their mean in `mean`. Only a channel has gauges. */
Gauges domain_sample(Domain *domain);

/* The centre of one of this rank's voxels, in units of L. */
Vector domain_point(const Domain *domain, int64_t x, int64_t y, int64_t z);

/* The lattice's density, as a departure from rest, that goes with a pressure of 1. */
static inline double domain_density(const Domain *domain) {
  return 3 * domain->speed * domain->speed;
}
