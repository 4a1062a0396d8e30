/* The CUDA launchers. All work goes to the default stream, in order. */
#pragma once

#include <cuda_runtime.h>

#include "kernels/backend.h"

/* A SUM kernel runs at most this many blocks. Their number depends on the count alone, so that sums come out
 * the same on every run. Each leaves its sums in the back end's scratch, which the GPU and the host share. */
enum { CUDA_SUM_BLOCKS = 1024 };

extern "C" const Kernels cuda_kernels_single, cuda_kernels_double;
extern "C" const LatticeKernels cuda_d2q9_single, cuda_d2q9_double;

/* Records a failed call in the back end. Returns whether the back end is still healthy. */
static inline bool cuda_check(Backend *backend, cudaError_t result) {
  if (result != cudaSuccess) backend_fail(backend, "the GPU failed", cudaGetErrorString(result));
  return backend->status == STATUS_OK;
}
