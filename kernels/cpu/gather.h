/* stencil_gather for a group of nodes at once.
 *
 * The sources of successive nodes in an adjacent row nearly always lie within a window twice as long as a
 * vector. Two loads and a shuffle then fetch a whole vector of them, several times faster than the
 * processor's own gather. A closed link or a listed node gets some other node's value. */
#pragma once

#include "kernels/stencil.h"

#define GATHER_FUNCTION __attribute__((noinline, unused)) static

/* For the group that starts at node `first`, on any processor. */
GATHER_FUNCTION void gather_singly(const Stencil *s, const void *const moments[MOMENT_COUNT], int64_t first,
                                   real *around) {
  ROLLED
  for (int lane = 0; lane < STENCIL_GROUP; lane++) {
    const Neighbours n = stencil_neighbours(s, first + lane, false);
    stencil_gather(s, &n, false, moments, around + lane, STENCIL_GROUP);
  }
}

#ifdef GATHERS_BY_WINDOW /* by the launcher, where the compiler can */

/* Fetches the sources of one row that lie in the window that begins at node `window`. */
#define GATHER_WINDOW(result)                                                                             \
  UNROLL                                                                                                  \
  for (int k = 0; k < MOMENT_COUNT; k++) {                                                                \
    const Lanes *from = (const Lanes *)(arrays[k] + window);                                              \
    const Lanes lower = from[0], upper = from[1];                                                         \
    UNROLL                                                                                                \
    for (int i = 1; i < Q; i++) {                                                                         \
      if (link_row(i) != row || !link_carries(i, k)) continue;                                            \
      const Lanes at = __builtin_convertvector(LINK_SOURCE(offsets + (start - window), flags, i), Lanes); \
      const Lanes value = __builtin_shuffle(lower, upper, at);                                            \
      Lanes *out = (Lanes *)(around + (MOMENT_COUNT * i + k) * STENCIL_GROUP);                            \
      *out = (result);                                                                                    \
    }                                                                                                     \
  }

/* The function fills one vector from `node` on. Where one window does not hold the sources, further
 * ones are blended in. */
#define DEFINE_GATHER(name, isa, bytes)                                                            \
  __attribute__((target(isa))) GATHER_FUNCTION void name(                                          \
      const Stencil *s, const void *const moments[MOMENT_COUNT], uint32_t node, real *around) {    \
    enum { LANES = (bytes) / sizeof(real) };                                                       \
    typedef RealBits Lanes __attribute__((vector_size(bytes), aligned(4), may_alias));             \
    typedef uint32_t Text __attribute__((vector_size(4 * LANES), aligned(4), may_alias));          \
    const RealBits *const arrays[MOMENT_COUNT] = {moments[0], moments[1], moments[2], moments[3]}; \
    const uint32_t *starts = s->starts[node / STENCIL_GROUP].rank;                                 \
    const uint32_t *packed[2] = {s->offsets[0] + node, s->offsets[1] + node};                      \
    const Text flags = *(const Text *)(s->flags + node);                                           \
    UNROLL                                                                                         \
    for (int row = 0; row <= OWN_ROW; row++) {                                                     \
      if (DIMENSIONS == 2 && row > 1 && row != OWN_ROW) continue;                                  \
      const uint32_t *words = row == OWN_ROW ? GATHER_RAMP : packed[row / 4 % 2];                  \
      const uint8_t *bytes_of = (const uint8_t *)words + row % 4;                                  \
      const uint32_t start = row == OWN_ROW ? node : starts[row % ADJACENT_ROWS];                  \
      const uint32_t low = start + bytes_of[0], high = start + bytes_of[4 * (LANES - 1)];          \
      const Text offsets = *(const Text *)words >> 8 * (row % 4) & 255;                            \
      uint32_t window = low - (low > 0);                                                           \
      GATHER_WINDOW(value)                                                                         \
      while (row != OWN_ROW && __builtin_expect((window += 2 * LANES) <= high + 1, 0))             \
        GATHER_WINDOW(*out ^ ((*out ^ value) & (Lanes)(at < 2 * LANES)))                           \
    }                                                                                              \
  }

static const uint32_t GATHER_RAMP[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

DEFINE_GATHER(gather_avx512, "avx512f", 64)
DEFINE_GATHER(gather_avx2, "avx2", 32)
#endif

/* Asks for a group's values in an array of items of this size. */
PORTABLE void prefetch_group(const void *array, int64_t first, size_t bytes) {
  for (size_t line = 0; line < STENCIL_GROUP * bytes; line += 64)
    __builtin_prefetch((const char *)array + (size_t)first * bytes + line, 0, 2);
}

PORTABLE void gather_group(const Stencil *s, const void *const moments[MOMENT_COUNT], int64_t first,
                           real *around) {
#ifdef GATHERS_BY_WINDOW
  if (__builtin_cpu_supports("avx2")) {
    const bool wide = __builtin_cpu_supports("avx512f");
    for (int lane = 0; lane < STENCIL_GROUP; lane += (wide ? 64 : 32) / (int)sizeof(real))
      (wide ? gather_avx512 : gather_avx2)(s, moments, (uint32_t)(first + lane), around + lane);
    return;
  }
#endif
  gather_singly(s, moments, first, around);
}
