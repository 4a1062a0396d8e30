/* The pass before each step that turns wall links on the faces of the box into periodic, mirror and pressure
 * links. Each of these only sends what left through one link back in through another, so the pass swaps two
 * wall slots. At a pressure face the image of the flow runs backwards, so both also change sign. */
#pragma once

#include "kernels/portable.h"

typedef struct {
  int64_t slot;
  int64_t partner; /* complemented (~) where the sign changes; it may be the slot itself */
} Swap;

typedef struct {
  void *values;
  const Swap *swaps;
} SwapArgs;

PORTABLE void boundary_swap(const SwapArgs *a, int64_t index) {
  real *values = (real *)a->values;
  const Swap swap = a->swaps[index];
  const int64_t partner = swap.partner < 0 ? ~swap.partner : swap.partner;
  const real sign = swap.partner < 0 ? -1 : 1, mine = values[swap.slot], theirs = values[partner];
  values[swap.slot] = sign * theirs;
  values[partner] = sign * mine;
}

/* The links that cross a cut between two ranks. They swap in the same way, but through a message. */
typedef struct {
  void *values;
  const int64_t *slots; /* complemented (~) where the sign changes */
  void *message;
} HaloArgs;

PORTABLE void halo_pack(const HaloArgs *a, int64_t index) {
  const int64_t slot = a->slots[index];
  const real *values = (const real *)a->values;
  ((real *)a->message)[index] = slot < 0 ? -values[~slot] : values[slot];
}

PORTABLE void halo_unpack(const HaloArgs *a, int64_t index) {
  const int64_t slot = a->slots[index];
  ((real *)a->values)[slot < 0 ? ~slot : slot] = ((const real *)a->message)[index];
}
