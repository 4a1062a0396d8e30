/* What lets one header compile as C11 and as CUDA. */
#ifndef PERMEA_KERNELS_PORTABLE_H
#define PERMEA_KERNELS_PORTABLE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define PORTABLE __host__ __device__ static __forceinline__
#else
#define PORTABLE static inline __attribute__((always_inline, unused))
#endif

/* Loops over directions must unroll, so that the lattice's tables fold into constants. */
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 19")
#endif

#ifdef __CUDACC__
#define UNROLL_ON_GPU UNROLL
#define UNROLL_LANES
#else
#define UNROLL_ON_GPU _Pragma("GCC unroll 1")
#define UNROLL_LANES _Pragma("GCC unroll 8")
#endif

/* Before a loop whose iterations do not depend on each other. */
#if defined(__CUDACC__) || defined(__clang__)
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* The launchers are compiled once for each precision. Host code sees arrays of `real` as `void *`. */
#ifdef PERMEA_DOUBLE
typedef double real;
#define WITH_PRECISION(name) name##_double
#else
typedef float real;
#define WITH_PRECISION(name) name##_single
#endif

PORTABLE int count_bits(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/* The position of the lowest set bit; `bits` must not be zero. */
PORTABLE int lowest_bit(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll((long long)bits) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

#endif
