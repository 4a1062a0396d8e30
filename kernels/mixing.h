/* The end of a cycle: the network's pressure correction, then Anderson mixing of density and momentum.
 *
 * The history holds only differences, which shrink with the error, so 16 bits a number are enough in either
 * precision, and the fixed point is untouched. */
#pragma once

#include "kernels/populations.h"

enum { MIXING_DEPTH = 4 };

/* The upper half of a float: its whole range, with eight significant bits. */
typedef uint16_t Bfloat16;

PORTABLE Bfloat16 bfloat16_pack(real value) {
  const float single = (float)value;
  uint32_t bits;
  memcpy(&bits, &single, sizeof bits);
  return (Bfloat16)((bits + 0x8000U) >> 16);
}

PORTABLE float bfloat16_unpack(Bfloat16 bfloat16) {
  const uint32_t bits = (uint32_t)bfloat16 << 16;
  float single;
  memcpy(&single, &bits, sizeof single);
  return single;
}

/* History arrays hold MOMENT_COUNT arrays each, and are listed from the newest. All are finite. */
typedef struct {
  Populations populations;
  void *reached;                     /* the moments that the steps led to */
  void *start;                       /* those that the cycle began with */
  const uint32_t *piece_of;          /* each node */
  const double *pressure;            /* the network's solution */
  double gain;                       /* from that to density */
  double momentum_weight;            /* against density, in the norm that mixing minimises */
  Bfloat16 *residuals[MIXING_DEPTH]; /* outcome minus start, of earlier cycles */
  Bfloat16
      *advances[MIXING_DEPTH]; /* from each outcome to the next; the newest lacks this cycle's residual */
  double share[MIXING_DEPTH];  /* of each advance, to take back */
} MixArgs;

PORTABLE real mix_correction(const MixArgs *a, int64_t node) {
  return (real)(a->gain * a->pressure[a->piece_of[node]]);
}

/* Forms this cycle's residual, which replaces the oldest. Sums its products with itself and then with each
 * earlier one. */
PORTABLE void mix_compare(const MixArgs *a, int64_t node, double sum[MIXING_DEPTH + 1]) {
  real products[MIXING_DEPTH + 1] = {0};
  Bfloat16 residuals[MOMENT_COUNT];
  UNROLL
  for (int k = 0; k < MOMENT_COUNT; k++) {
    const int64_t at = k * a->populations.table.stride + node;
    const real stepped = ((const real *)a->reached)[at] - ((const real *)a->start)[at];
    residuals[k] = bfloat16_pack(k == 0 ? stepped + mix_correction(a, node) : stepped);
    const real residual = bfloat16_unpack(residuals[k]);
    const real weighted = k == 0 ? residual : (real)a->momentum_weight * residual;
    products[0] += weighted * residual;
    UNROLL
    for (int age = 0; age < MIXING_DEPTH; age++)
      products[age + 1] += weighted * bfloat16_unpack(a->residuals[age][at]);
  }
  UNROLL
  for (int k = 0; k < MOMENT_COUNT; k++)
    a->residuals[MIXING_DEPTH - 1][k * a->populations.table.stride + node] = residuals[k];
  UNROLL
  for (int age = 0; age <= MIXING_DEPTH; age++) sum[age] += (double)products[age];
}

/* The change that takes a node to the mixture, which becomes the next start. The move away from this cycle's
 * outcome replaces the oldest advance, as the beginning of the next one. */
PORTABLE Moments mix_node(const MixArgs *a, int64_t node) {
  const int64_t stride = a->populations.table.stride;
  real change[MOMENT_COUNT], next[MOMENT_COUNT];
  Bfloat16 newest[MOMENT_COUNT], move[MOMENT_COUNT];
  UNROLL
  for (int k = 0; k < MOMENT_COUNT; k++) {
    const int64_t at = k * stride + node;
    const real advance =
        bfloat16_unpack(a->advances[0][at]) + bfloat16_unpack(a->residuals[MIXING_DEPTH - 1][at]);
    change[k] = -(real)a->share[0] * advance;
    UNROLL
    for (int age = 1; age < MIXING_DEPTH; age++)
      change[k] -= (real)a->share[age] * bfloat16_unpack(a->advances[age][at]);
    newest[k] = bfloat16_pack(advance);
    move[k] = bfloat16_pack(change[k]);
    if (k == 0) change[k] += mix_correction(a, node);
    next[k] = ((const real *)a->reached)[at] + change[k];
  }
  UNROLL
  for (int k = 0; k < MOMENT_COUNT; k++) {
    a->advances[0][k * stride + node] = newest[k];
    a->advances[MIXING_DEPTH - 1][k * stride + node] = move[k];
    ((real *)a->start)[k * stride + node] = next[k];
  }
  const Moments moments = {change[0], {change[1], change[2], change[3]}};
  return moments;
}

PORTABLE void mix_tile(const MixArgs *a, int64_t first, int count, bool odd) {
  DECLARE_TILE(&a->populations, first, count, odd);
  tile_load(tile);
  FOR_EACH_LANE(tile) {
    real f[Q];
    tile_recall(tile, lane, f);
    const Moments change = mix_node(a, first + lane);
    UNROLL
    for (int i = 0; i < Q; i++) f[i] += lattice_lift(i, change);
    tile_send(tile, lane, f);
  }
  tile_store(tile);
}

PORTABLE void mix_after_even(const MixArgs *a, int64_t first, int count) {
  mix_tile(a, first, count, false);
}

PORTABLE void mix_after_odd(const MixArgs *a, int64_t first, int count) {
  mix_tile(a, first, count, true);
}

/* Sets the start to fluid at rest under the network's pressure. */
PORTABLE void mix_seed(const MixArgs *a, int64_t node) {
  const Moments rest = {mix_correction(a, node), {0, 0, 0}};
  moments_store(a->start, a->populations.table.stride, node, rest);
}
