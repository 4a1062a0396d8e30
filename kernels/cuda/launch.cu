/* Compiled once for each lattice and precision. */
#include <cub/block/block_reduce.cuh>

#include "kernels/cuda/launch.cuh"

enum { MAP_THREADS = PERMEA_GPU_BLOCK, SUM_THREADS = 256 };

/* The threads on a multiprocessor, which set the registers that each may have. A step of populations needs
 * the 80 that 768 allow in single precision. One of moments waits on its gathers, and gains from more
 * threads. */
template <typename Args, void (*kernel)(const Args *, int64_t)>
static constexpr int resident = sizeof(real) == sizeof(float) ? 768 : 512;

#if __CUDA_ARCH__ != 750 /* Turing holds only 1024 */
PORTABLE void stokes_step_alone(const StokesArgs *, int64_t);
template <>
constexpr int resident<StokesArgs, stokes_step_alone> = sizeof(real) == sizeof(float) ? 1280 : 768;
#endif

template <typename Args, void (*kernel)(const Args *, int64_t)>
static __global__ void __launch_bounds__(MAP_THREADS, resident<Args, kernel> / MAP_THREADS)
    map_all(const __grid_constant__ Args args, int64_t count, bool backwards) {
  const int64_t i =
      (int64_t)(backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * MAP_THREADS + threadIdx.x;
  if (i < count) kernel(&args, i);
}

template <typename Args, void (*kernel)(const Args *, int64_t, double *), int sums>
static __global__ void __launch_bounds__(SUM_THREADS)
    sum_all(const __grid_constant__ Args args, int64_t count, double *partial_sums) {
  using Reduce = cub::BlockReduce<double, SUM_THREADS>;
  __shared__ typename Reduce::TempStorage scratch[sums];
  double sum[sums] = {0};
  for (int64_t i = (int64_t)blockIdx.x * SUM_THREADS + threadIdx.x; i < count;
       i += (int64_t)gridDim.x * SUM_THREADS)
    kernel(&args, i, sum);
  UNROLL
  for (int k = 0; k < sums; k++) {
    const double total = Reduce(scratch[k]).Sum(sum[k]);
    if (threadIdx.x == 0) partial_sums[blockIdx.x * sums + k] = total;
  }
}

static void add_partial_sums(Backend *backend, unsigned blocks, int sums, double *totals) {
  const bool healthy =
      cuda_check(backend, cudaGetLastError()) && cuda_check(backend, cudaStreamSynchronize(0));
  for (int k = 0; k < sums; k++) {
    totals[k] = healthy ? 0 : NAN;
    for (size_t block = 0; block < blocks; block++)
      totals[k] += backend->partial_sums[block * (size_t)sums + (size_t)k];
  }
  comm_reduce(backend->comm, REDUCE_SUM, totals, sums);
}

/* Tiled kernels run forwards and backwards in turn, so that each starts on what the last left in the cache.
 */
template <typename Args, void (*kernel)(const Args *, int64_t), bool tiled = false>
static void launch_map(Backend *backend, const Args *args, int64_t count) {
  if (backend->status != STATUS_OK || count == 0) return;
  map_all<Args, kernel><<<(unsigned)((count + MAP_THREADS - 1) / MAP_THREADS), MAP_THREADS>>>(
      *args, count, tiled && (backend->backwards = !backend->backwards));
  cuda_check(backend, cudaGetLastError());
}

#define DEFINE_MAP(name, Args) static constexpr auto launch_##name = launch_map<Args, name>;

#define DEFINE_TILED(name, Args)                               \
  PORTABLE void name##_alone(const Args *args, int64_t node) { \
    name(args, node, 1);                                       \
  }                                                            \
  static constexpr auto launch_##name = launch_map<Args, name##_alone, true>;

#define DEFINE_SUM(name, Args, sums)                                                             \
  static void launch_##name(Backend *backend, const Args *args, int64_t count, double *totals) { \
    static_assert((sums) <= (int)SUM_LIMIT, "too many sums");                                    \
    const unsigned blocks = (unsigned)min(count / SUM_THREADS + 1, (int64_t)CUDA_SUM_BLOCKS);    \
    if (backend->status == STATUS_OK)                                                            \
      sum_all<Args, name, sums><<<blocks, SUM_THREADS>>>(*args, count, backend->partial_sums);   \
    add_partial_sums(backend, blocks, sums, totals);                                             \
  }

COMPILED_CATALOG(DEFINE_MAP, DEFINE_TILED, DEFINE_SUM)

COMPILED_TABLE(cuda) = {COMPILED_CATALOG(KERNEL_MAP_ENTRY, KERNEL_MAP_ENTRY, KERNEL_SUM_ENTRY)};
