/* The CUDA back end, apart from its launchers. A lone process uses the first visible GPU. */
#include <stdio.h>
#include <stdlib.h>

#include <cub/device/device_scan.cuh>

#include "kernels/cuda/launch.cuh"

static void *cuda_allocate(Backend *backend, size_t bytes) {
  void *memory = NULL;
  const cudaError_t result = cudaMalloc(&memory, bytes);
  if (result == cudaErrorMemoryAllocation)
    backend_fail(backend, "the GPU is out of memory", "use --crop or --backend cpu");
  return cuda_check(backend, result) ? memory : NULL;
}

static void cuda_release(Backend *backend, void *memory) {
  cuda_check(backend, cudaFree(memory));
}

static void cuda_copy(Backend *backend, void *to, const void *from, size_t bytes) {
  cuda_check(backend, cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

static void cuda_clear(Backend *backend, void *memory, size_t bytes) {
  cuda_check(backend, cudaMemsetAsync(memory, 0, bytes));
}

static void cuda_scan(Backend *backend, uint32_t *values, int64_t count) {
  size_t bytes = 0;
  if (!cuda_check(backend, cub::DeviceScan::ExclusiveSum(NULL, bytes, values, values, count))) return;
  Pool pool = {backend, NULL};
  void *scratch = pool_take(&pool, (int64_t)bytes, 1);
  if (scratch) cuda_check(backend, cub::DeviceScan::ExclusiveSum(scratch, bytes, values, values, count));
  pool_release(&pool);
}

static void cuda_wait(Backend *backend) {
  cuda_check(backend, cudaStreamSynchronize(0));
}

static double cuda_free_bytes(Backend *backend) {
  size_t free_bytes = 0, total_bytes = 0;
  cuda_check(backend, cudaMemGetInfo(&free_bytes, &total_bytes));
  return (double)free_bytes;
}

/* A second stream, which neither waits for the default one nor holds it up. */
struct Aside {
  cudaStream_t stream;
  cudaEvent_t mark;
  void *staging;
  size_t staging_bytes;
};

static void *cuda_stage(Backend *backend, size_t bytes) {
  Aside *aside = backend->aside;
  if (bytes <= aside->staging_bytes) return aside->staging;
  if (aside->staging) cuda_check(backend, cudaFreeHost(aside->staging));
  *aside = Aside{aside->stream, aside->mark, NULL, 0};
  if (cuda_check(backend, cudaMallocHost(&aside->staging, bytes))) aside->staging_bytes = bytes;
  return aside->staging;
}

static void cuda_mark(Backend *backend) {
  cuda_check(backend, cudaEventRecord(backend->aside->mark, 0));
}

static void cuda_copy_aside(Backend *backend, void *to, const void *from, size_t bytes) {
  const Aside *aside = backend->aside;
  cuda_check(backend, cudaStreamWaitEvent(aside->stream, aside->mark));
  if (bytes > 0) cuda_check(backend, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, aside->stream));
  cuda_check(backend, cudaStreamSynchronize(aside->stream));
}

/* Takes this rank's GPU, and readies it for exchanges. */
static cudaError_t join_comm(Backend *backend) {
  const Comm *comm = backend->comm;
  int cards = 0;
  cudaError_t result = cudaGetDeviceCount(&cards);
  if (result == cudaSuccess) result = cudaSetDevice(comm->local_rank % cards);
  if (result != cudaSuccess) return result;
  Aside *aside = backend->aside = (Aside *)calloc(1, sizeof(Aside));
  if (!aside) return cudaErrorMemoryAllocation;
  result = cudaStreamCreateWithFlags(&aside->stream, cudaStreamNonBlocking);
  return result == cudaSuccess ? cudaEventCreateWithFlags(&aside->mark, cudaEventDisableTiming) : result;
}

/* CUDA keeps a thread's last error until it is asked for, so the next back end would take it for its own. */
static void forget_error() {
  (void)cudaGetLastError();
}

static void cuda_close(Backend *backend) {
  if (Aside *aside = backend->aside) {
    if (aside->staging) cuda_check(backend, cudaFreeHost(aside->staging));
    cuda_check(backend, cudaEventDestroy(aside->mark));
    cuda_check(backend, cudaStreamDestroy(aside->stream));
    free(aside);
  }
  cuda_check(backend, cudaFreeHost(backend->partial_sums));
  forget_error();
}

/* Asking about this kernel fails on a card that the build has no code for. */
static __global__ void probe() {}

Status cuda_open(Backend *backend, Error *err) {
  static const BackendCalls calls = {cuda_allocate, cuda_release, cuda_copy,       cuda_clear,
                                     cuda_scan,     cuda_wait,    cuda_free_bytes, cuda_close,
                                     cuda_stage,    cuda_mark,    cuda_copy_aside};
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    return error_set(err, STATUS_MACHINE, "no NVIDIA driver was found");
  if (driver / 1000 < CUDART_VERSION / 1000)
    return error_set(err, STATUS_MACHINE,
                     "the NVIDIA driver is for CUDA %d.%d, and this program was built with CUDA %d.%d "
                     "(update the driver, or build with an older toolkit)",
                     driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  cudaDeviceProp card;
  cudaFuncAttributes attributes;
  int device = 0;
  cudaError_t result = backend->comm ? join_comm(backend) : cudaSuccess;
  if (result == cudaSuccess) result = cudaGetDevice(&device);
  if (result == cudaSuccess) result = cudaGetDeviceProperties(&card, device);
  if (result == cudaSuccess) result = cudaFuncGetAttributes(&attributes, probe);
  if (result == cudaSuccess)
    result = cudaHostAlloc((void **)&backend->partial_sums, sizeof(double) * CUDA_SUM_BLOCKS * SUM_LIMIT,
                           cudaHostAllocMapped);
  if (result != cudaSuccess) {
    free(backend->aside);
    backend->aside = NULL;
    forget_error();
    return error_set(err, STATUS_MACHINE, "%s", cudaGetErrorString(result));
  }
  memcpy(backend->identity, card.uuid.bytes, sizeof backend->identity);
  backend->kind = BACKEND_CUDA;
  backend->calls = &calls;
  backend->arena_bytes = 16 << 20;
  backend_install(backend, PRECISION_SINGLE, &cuda_kernels_single, &cuda_d2q9_single);
  backend_install(backend, PRECISION_DOUBLE, &cuda_kernels_double, &cuda_d2q9_double);
  snprintf(backend->name, sizeof backend->name, "%s", card.name);
  return STATUS_OK;
}
