/* Compiled once for each lattice and precision. */

#include "base/clones.h"

#ifdef PERMEA_CPU_ARCH /* the whole file is compiled for that one */
#define VECTORISED
#else
#define VECTORISED CLONED
#endif
#if HAS_CLONES
#define GATHERS_BY_WINDOW
#endif

#define OUT_OF_LINE VECTORISED __attribute__((noinline)) static

#include "kernels/cpu/launch.h"

typedef void (*Chunk)(const void *args, int64_t begin, int64_t end, double *sums);

/* Each thread gets the same nodes in every kernel, so its memory stays where it first touched it. */
static void run_chunks(Backend *backend, Chunk chunk, const void *args, int64_t count, int sums,
                       double *totals) {
  enum { GRAIN = 512 };
  const bool healthy = backend->status == STATUS_OK;
  const int64_t length = (count / ((int64_t)GRAIN * CPU_CHUNK_LIMIT) + 1) * GRAIN;
  const int64_t chunks = healthy ? (count + length - 1) / length : 0;
#pragma omp parallel for schedule(static) if (chunks > 4)
  for (int64_t c = 0; c < chunks; c++)
    chunk(args, c * length, c + 1 < chunks ? (c + 1) * length : count, backend->partial_sums + c * SUM_LIMIT);
  for (int k = 0; k < sums; k++) {
    totals[k] = healthy ? 0 : NAN;
    for (int64_t c = 0; c < chunks; c++) totals[k] += backend->partial_sums[c * SUM_LIMIT + k];
  }
  if (sums > 0) comm_reduce(backend->comm, REDUCE_SUM, totals, sums);
}

/* The arguments are copied, so that the compiler knows that no store changes them. */
/* NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter) */
#define DEFINE_MAP(name, Args)                                                                        \
  VECTORISED static void chunk_##name(const void *shared, int64_t begin, int64_t end, double *sums) { \
    (void)sums;                                                                                       \
    const Args args = *(const Args *)shared;                                                          \
    INDEPENDENT for (int64_t i = begin; i < end; i++) name(&args, i);                                 \
  }                                                                                                   \
  static void launch_##name(Backend *backend, const Args *args, int64_t count) {                      \
    run_chunks(backend, chunk_##name, args, count, 0, NULL);                                          \
  }

#define DEFINE_TILED(name, Args)                                                                      \
  VECTORISED static void chunk_##name(const void *shared, int64_t begin, int64_t end, double *sums) { \
    (void)sums;                                                                                       \
    const Args args = *(const Args *)shared;                                                          \
    for (int64_t i = begin; i < end; i += TILE_NODES)                                                 \
      name(&args, i, (int)(end - i < TILE_NODES ? end - i : TILE_NODES));                             \
  }                                                                                                   \
  static void launch_##name(Backend *backend, const Args *args, int64_t count) {                      \
    run_chunks(backend, chunk_##name, args, count, 0, NULL);                                          \
  }

#define DEFINE_SUM(name, Args, n)                                                                     \
  VECTORISED static void chunk_##name(const void *shared, int64_t begin, int64_t end, double *sums) { \
    _Static_assert((n) <= (int)SUM_LIMIT, "too many sums");                                           \
    const Args args = *(const Args *)shared;                                                          \
    double sum[n] = {0};                                                                              \
    INDEPENDENT for (int64_t i = begin; i < end; i++) name(&args, i, sum);                            \
    memcpy(sums, sum, sizeof sum);                                                                    \
  }                                                                                                   \
  static void launch_##name(Backend *backend, const Args *args, int64_t count, double *totals) {      \
    run_chunks(backend, chunk_##name, args, count, n, totals);                                        \
  }

COMPILED_CATALOG(DEFINE_MAP, DEFINE_TILED, DEFINE_SUM)
/* NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter) */

COMPILED_TABLE(cpu) = {COMPILED_CATALOG(KERNEL_MAP_ENTRY, KERNEL_MAP_ENTRY, KERNEL_SUM_ENTRY)};
