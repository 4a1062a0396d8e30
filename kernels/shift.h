/* Moves the density and momentum of the nodes between two steps, and leaves their stress alone. */
#pragma once

#include "kernels/populations.h"

typedef struct {
  Populations populations;
  const void *from, *to; /* moments */
} ShiftArgs;

PORTABLE void shift_tile(const ShiftArgs *a, int64_t first, int count, bool odd) {
  const int64_t stride = a->populations.table.stride;
  DECLARE_TILE(&a->populations, first, count, odd);
  tile_load(tile);
  FOR_EACH_LANE(tile) {
    real f[Q];
    tile_recall(tile, lane, f);
    const Moments from = moments_load(a->from, stride, first + lane),
                  to = moments_load(a->to, stride, first + lane);
    const Moments change = {to.density - from.density,
                            {to.momentum[0] - from.momentum[0], to.momentum[1] - from.momentum[1],
                             to.momentum[2] - from.momentum[2]}};
    UNROLL
    for (int i = 0; i < Q; i++) f[i] += lattice_lift(i, change);
    tile_send(tile, lane, f);
  }
  tile_store(tile);
}

PORTABLE void shift_after_even(const ShiftArgs *a, int64_t first, int count) {
  shift_tile(a, first, count, false);
}

PORTABLE void shift_after_odd(const ShiftArgs *a, int64_t first, int count) {
  shift_tile(a, first, count, true);
}
