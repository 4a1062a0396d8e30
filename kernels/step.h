/* The fused stream-and-collide step. */
#ifndef PERMEA_KERNELS_STEP_H
#define PERMEA_KERNELS_STEP_H

#include "kernels/collision.h"
#include "kernels/populations.h"

/* The traffic of one update: Q values read and Q written, and on odd steps the table. That makes 170 bytes in
 * single precision and 322 in double. */
static inline double step_bytes(size_t value_bytes) {
  return 2.0 * Q * (double)value_bytes + (TABLE_ROWS + 1) * sizeof(uint32_t) / 2.0;
}

typedef struct {
  Populations populations;
  Relaxation relaxation;
  void *moments; /* where a recording step leaves each node's physical moments */
} StepArgs;

PORTABLE void step_tile(const StepArgs *a, int64_t first, int count, bool odd, bool record) {
  DECLARE_TILE(&a->populations, first, count, odd);
  tile_load(tile);
  FOR_EACH_LANE(tile) {
    real f[Q];
    tile_receive(tile, lane, f);
    const Moments m = collide_creeping(f, &a->relaxation);
    tile_send(tile, lane, f);
    if (record) moments_store(a->moments, a->populations.table.stride, first + lane, m);
  }
  tile_store(tile);
}

#define STEP_VARIANT(name, odd, record)                             \
  PORTABLE void name(const StepArgs *a, int64_t first, int count) { \
    step_tile(a, first, count, odd, record);                        \
  }
STEP_VARIANT(step_even, false, false)
STEP_VARIANT(step_odd, true, false)
STEP_VARIANT(step_even_recording, false, true)
STEP_VARIANT(step_odd_recording, true, true)

/* Starts from `moments`, as if an even step had just left them. The half step of force makes the physical
 * momentum the given one; any other start feeds a mode that alternates each step and never decays. */
PORTABLE void step_start(const StepArgs *a, int64_t first, int count) {
  DECLARE_TILE(&a->populations, first, count, false);
  FOR_EACH_LANE(tile) {
    Moments m = moments_load(a->moments, a->populations.table.stride, first + lane);
    UNROLL
    for (int axis = 0; axis < 3; axis++) m.momentum[axis] += (real)a->relaxation.force[axis] / 2;
    real f[Q];
    UNROLL
    for (int i = 0; i < Q; i++) f[i] = lattice_lift(i, m);
    tile_send(tile, lane, f);
  }
  tile_store(tile);
}

#endif
