/* A face of the box that slides in its own plane. Like the openings, it rewrites wall slots before each step.
 */
#pragma once

#include "kernels/populations.h"

typedef struct {
  int axis;   /* across the wall */
  int inward; /* +1 on the low face and -1 on the high one */
  double velocity[3];
  int64_t count;
  const uint32_t *nodes; /* those that touch it */
  const uint32_t *links; /* of each; bit i: direction i arrives from it */
} MovingWall;

typedef struct {
  Populations populations;
  MovingWall wall;
} MovingWallArgs;

/* For each node: bounce-back with the wall's momentum (Ladd 1994). */
PORTABLE void moving_wall_push(const MovingWallArgs *a, int64_t member) {
  const MovingWall *wall = &a->wall;
  const Moments twice = {
      0, {2 * (real)wall->velocity[0], 2 * (real)wall->velocity[1], 2 * (real)wall->velocity[2]}};
  UNROLL
  for (int i = AXIAL_DIRECTIONS + 1; i < Q; i++)
    if (lattice_has(i) && wall->links[member] >> i & 1)
      *populations_wall(&a->populations, wall->nodes[member], i) += lattice_lift(i, twice);
}
