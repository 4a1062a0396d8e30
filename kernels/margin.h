/* The margin of every memory check. */
#pragma once

#include <math.h>

#include "kernels/backend.h"

/* What must be free for allocations that are estimated at `bytes`. The share is for samples whose Darcy
 * network is larger than most. The rest is for arrays that are aligned to slices of 2 MB and, on a GPU, for
 * the kernels' code and stacks, which are loaded on first use. */
static inline double backend_with_margin(BackendKind kind, double bytes) {
  return 1.05 * bytes + (kind == BACKEND_CUDA ? 256e6 : fmin(bytes / 8, 32e6));
}
