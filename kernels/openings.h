/* Real inlets and outlets, for flow with inertia. Like the swaps of boundary.h, they rewrite wall slots
 * before each step. */
#pragma once

#include "kernels/populations.h"

/* Population `direction` of a face's node number `member` is what arrives in `slot`. */
typedef struct {
  int64_t slot;
  uint32_t member;
  int direction;
} GhostLink;

/* The nodes of one end face. */
typedef struct {
  int axis;
  int inward;                 /* +1 at the inlet and -1 at the outlet */
  int64_t count, whole_count; /* of this rank, and of all */
  const uint32_t *nodes;
  const float *profile; /* at an inlet of fixed velocity: each node's velocity, for a superficial one of 1 */
  /* At a face of fixed pressure: */
  int64_t link_count;
  const GhostLink *links;
  double *ghosts; /* GHOST_VALUES arrays of one value a node */
  double *sums;   /* of density and outward velocity: over the face, and then over each batch of its nodes */
} Opening;

/* A ghost keeps its populations; the direction at rest is not needed, and its place holds the density. */
enum { GHOST_DENSITY = 0, GHOST_OUTFLOW = Q, GHOST_VALUES, OPENING_BATCH = 128 };

PORTABLE int64_t opening_batches(const Opening *opening) {
  return (opening->count + OPENING_BATCH - 1) / OPENING_BATCH;
}

typedef struct {
  Populations populations;
  Opening opening;
  bool odd;         /* the step that has just been taken */
  double velocity;  /* superficial, at an inlet of fixed velocity */
  double density;   /* to hold beyond a face of fixed pressure */
  bool only_mean;   /* hold the mean density alone, and leave its pattern free: plain outflow */
  double impedance; /* density added for each unit of mean outward velocity above `outflow` */
  double outflow;
} OpeningArgs;

/* For each node: bounce-back from a wall that moves inwards, which feeds in exactly its velocity. */
PORTABLE void opening_feed(const OpeningArgs *a, int64_t member) {
  const Opening *o = &a->opening;
  const real velocity = (real)a->velocity * (real)o->profile[member];
  UNROLL
  for (int i = 1; i < Q; i++)
    if (lattice_has(i) && lattice_along(i, o->axis) == o->inward)
      *populations_wall(&a->populations, o->nodes[member], i) += 6 * lattice_weight(i) * velocity;
}

/* For each node: copies it to a ghost just beyond the face, so that developed flow passes unchanged. Fluid
 * that enters has no history to copy: at an inlet it enters straight, and at an outlet it comes from rest. */
PORTABLE void opening_mirror(const OpeningArgs *a, int64_t member) {
  const Opening *o = &a->opening;
  real f[Q];
  populations_sent(&a->populations, o->nodes[member], a->odd, f);
  const Moments m = lattice_moments(f);
  real outflow = 0;
  UNROLL
  for (int axis = 0; axis < 3; axis++) outflow -= axis == o->axis ? (real)o->inward * m.momentum[axis] : 0;
  Moments removed = {0, {0, 0, 0}};
  UNROLL
  for (int axis = 0; axis < 3; axis++)
    if (o->inward > 0 ? axis != o->axis : outflow < 0) removed.momentum[axis] = m.momentum[axis];
  UNROLL
  for (int i = 1; i < Q; i++)
    if (lattice_has(i) && lattice_along(i, o->axis) == o->inward)
      o->ghosts[i * o->count + member] = f[i] - lattice_lift(i, removed);
  o->ghosts[GHOST_DENSITY * o->count + member] = m.density;
  o->ghosts[GHOST_OUTFLOW * o->count + member] = outflow;
}

/* For each batch. */
PORTABLE void opening_sum_batch(const OpeningArgs *a, int64_t batch) {
  const Opening *o = &a->opening;
  double density = 0, outflow = 0;
  for (int64_t member = batch; member < o->count; member += opening_batches(o)) {
    density += o->ghosts[GHOST_DENSITY * o->count + member];
    outflow += o->ghosts[GHOST_OUTFLOW * o->count + member];
  }
  o->sums[2 * batch + 2] = density;
  o->sums[2 * batch + 3] = outflow;
}

/* For each of the two sums. */
PORTABLE void opening_sum(const OpeningArgs *a, int64_t which) {
  double total = 0;
  for (int64_t batch = 0; batch < opening_batches(&a->opening); batch++)
    total += a->opening.sums[2 * batch + 2 + which];
  a->opening.sums[which] = total;
}

/* For each link: streams from the ghost, with its density set. A plane wave on its way out carries a density
 * of u / c, so with an impedance of 1 / c the face gives way to it and reflects nothing. */
PORTABLE void opening_stream(const OpeningArgs *a, int64_t index) {
  const Opening *o = &a->opening;
  const GhostLink link = o->links[index];
  const double count = (double)o->whole_count,
               wanted = a->density + a->impedance * (o->sums[1] / count - a->outflow);
  const double held = a->only_mean ? o->sums[0] / count : o->ghosts[GHOST_DENSITY * o->count + link.member];
  ((real *)a->populations.arrays[0])[link.slot] =
      (real)(o->ghosts[link.direction * o->count + link.member] +
             (double)lattice_weight(link.direction) * (wanted - held));
}
