/* What lets one header compile as C11 and as CUDA. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define PORTABLE __host__ __device__ static __forceinline__
#else
#define PORTABLE static inline __attribute__((always_inline, unused))
#endif

/* A table within a function. As a static one, it takes the C compiler far less time to fold. */
#ifdef __CUDACC__
#define CONSTANT_TABLE const
#else
#define CONSTANT_TABLE static const
#endif

/* For a long function that many kernels call. A launcher may define it, to compile the function only once. */
#ifndef OUT_OF_LINE
#define OUT_OF_LINE PORTABLE
#endif

/* Loops over directions must unroll, so that the lattice's tables fold into constants. */
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 19")
#endif

/* Before a loop that is run too seldom to be worth the time that it would take to compile unrolled. */
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define ROLLED
#else
#define ROLLED _Pragma("GCC unroll 1")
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
typedef uint64_t RealBits;
#define WITH_PRECISION(name) name##_double
#else
typedef float real;
typedef uint32_t RealBits;
#define WITH_PRECISION(name) name##_single
#endif

/* A load from one of several sparse, nearby streams. On the GPU it brings in 256 bytes, which
 * other threads are about to want. */
PORTABLE real load_ahead(const real *at) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 && defined(PERMEA_DOUBLE)
  real value;
  asm volatile("ld.global.L2::256B.f64 %0, [%1];" : "=d"(value) : "l"(at) : "memory");
  return value;
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  real value;
  asm volatile("ld.global.L2::256B.f32 %0, [%1];" : "=f"(value) : "l"(at) : "memory");
  return value;
#else
  return *at;
#endif
}

PORTABLE real real_sqrt(real value) {
  return sizeof(real) == sizeof(float) ? (real)sqrtf((float)value) : (real)sqrt(value);
}

/* Unlike fmax, it vectorises. */
PORTABLE real real_max(real a, real b) {
  return a > b ? a : b;
}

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
