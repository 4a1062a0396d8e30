/* The OpenMP launchers. */
#pragma once

#include "kernels/backend.h"

/* Work is cut into at most this many chunks. The cut depends on the count alone, so that sums come out the
 * same with any number of threads. */
enum { CPU_CHUNK_LIMIT = 1024 };

extern const Kernels cpu_kernels_single, cpu_kernels_double;
extern const LatticeKernels cpu_d2q9_single, cpu_d2q9_double;
