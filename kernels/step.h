/* The fused stream-and-collide step. */
#pragma once

#include "kernels/collision.h"
#include "kernels/populations.h"

/* The traffic of one update: each population read and written, and on odd steps the table. That makes 170
 * bytes in single precision and 322 in double on D3Q19. */
static inline double step_bytes(int dimensions, size_t value_bytes) {
  const int words = 1 + (dimensions == 2 ? 2 : TABLE_ROWS);
  return 2.0 * lattice_populations(dimensions) * (double)value_bytes + words * (double)sizeof(uint32_t) / 2;
}

typedef enum { STEP_CREEPING, STEP_TRT, STEP_MRT, STEP_KINDS } StepKind;

typedef struct {
  Populations populations;
  Relaxation relaxation;
  void *moments;         /* unless it is NULL, where the step records each node's physical moments */
  const uint8_t *sponge; /* each node's level of added viscosity; only with inertia */
  int64_t first;         /* the node at which a step begins */
} StepArgs;

PORTABLE void step_tile(const StepArgs *a, int64_t first, int count, bool odd, StepKind kind) {
  DECLARE_TILE(&a->populations, first, count, odd);
  real recorded[MOMENT_COUNT * TILE_NODES], sponge[TILE_NODES];
  if (kind != STEP_CREEPING)
    FOR_EACH_LANE(tile) sponge[lane] = a->sponge[first + lane];
  tile_load(tile);
  FOR_EACH_LANE(tile) {
    real f[Q];
    tile_receive(tile, lane, f);
    Moments m;
    if (kind == STEP_CREEPING) m = collide_creeping(f, &a->relaxation);
    else if (kind == STEP_TRT) m = collide_trt(f, &a->relaxation, sponge[lane]);
    else m = collide_mrt(f, &a->relaxation, sponge[lane]);
    tile_send(tile, lane, f);
    moments_store(recorded, TILE_NODES, lane, m);
  }
  tile_store(tile);
  if (!a->moments) return;
  FOR_EACH_LANE(tile)
    moments_store(a->moments, a->populations.table.stride, first + lane,
                  moments_load(recorded, TILE_NODES, lane));
}

#define STEP_VARIANT(name, odd, kind)                               \
  PORTABLE void name(const StepArgs *a, int64_t first, int count) { \
    step_tile(a, a->first + first, count, odd, kind);               \
  }
STEP_VARIANT(step_creeping_even, false, STEP_CREEPING)
STEP_VARIANT(step_creeping_odd, true, STEP_CREEPING)
STEP_VARIANT(step_trt_even, false, STEP_TRT)
STEP_VARIANT(step_trt_odd, true, STEP_TRT)
STEP_VARIANT(step_mrt_even, false, STEP_MRT)
STEP_VARIANT(step_mrt_odd, true, STEP_MRT)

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
    const Tensor flux = tensor_flux(m, &a->relaxation, 0, a->sponge ? 1 : 0);
    UNROLL
    for (int i = 1; i < Q; i++) {
      f[i] += tensor_lift(i, &flux);
      f[0] -= tensor_lift(i, &flux);
    }
    tile_send(tile, lane, f);
  }
  tile_store(tile);
}
