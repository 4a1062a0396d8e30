#include "kernels/backend.h"

#include <stdlib.h>

struct Allocation {
  Allocation *older;
  void *memory;
  size_t bytes;
};

#ifndef PERMEA_CUDA
Status cuda_open(Backend *backend, Error *err) {
  (void)backend;
  return error_set(err, STATUS_MACHINE, "this program was built without CUDA");
}
#endif

void backend_install(Backend *backend, Precision precision, const Kernels *all, const LatticeKernels *d2q9) {
  backend->kernels[precision] = all;
  backend->d2q9[precision] = *all;
#define REPLACE(name, ...) backend->d2q9[precision].name = d2q9->name;
  LATTICE_CATALOG(REPLACE, REPLACE, REPLACE)
#undef REPLACE
}

/* A batch system may show each rank one GPU of its own, so only their identities tell who shares one. */
static Status count_sharers(Backend *backend, Error *err) {
  unsigned char(*all)[sizeof backend->identity] = NULL;
  int64_t count = 0;
  TRY(comm_gather(backend->comm, backend->identity, 1, sizeof *all, (void **)&all, &count, err));
  for (int64_t i = 0; i < count; i++) backend->sharers += memcmp(all[i], backend->identity, sizeof *all) == 0;
  if (backend->kind == BACKEND_CPU) backend->sharers = comm_local_size(backend->comm);
  free(all);
  return STATUS_OK;
}

/* The ranks step together, so one on the CPU would hold all the GPUs to its pace. */
static Status check_same_kind(const Backend *backend, Error *err) {
  Comm *comm = backend->comm;
  const bool gpu = backend->kind == BACKEND_CUDA;
  const double with_gpu = comm_sum(comm, gpu);
  if (gpu || with_gpu == 0) return STATUS_OK;
  return error_set(err, STATUS_MACHINE,
                   "only %.0f of the %d ranks can use a GPU, and rank %d cannot: %s; give every rank a GPU, "
                   "or use --backend cpu",
                   with_gpu, comm_size(comm), comm_rank(comm), backend->why_not_cuda.message);
}

Status backend_create(BackendKind kind, Comm *comm, Backend **out, Error *err) {
  *out = NULL;
  Backend *backend = calloc(1, sizeof *backend);
  if (!backend) return error_memory(err, "the back end");
  backend->comm = comm;
  Status status = kind == BACKEND_CPU ? STATUS_MACHINE : cuda_open(backend, &backend->why_not_cuda);
  if (status != STATUS_OK && kind == BACKEND_CUDA)
    error_format(err, "cannot use a GPU: %s; use --backend cpu", backend->why_not_cuda.message);
  else if (status != STATUS_OK) status = cpu_open(backend, err);
  if (status != STATUS_OK) {
    free(backend);
    return status;
  }
  status = check_same_kind(backend, err);
  if (status == STATUS_OK) status = count_sharers(backend, err);
  if (status == STATUS_OK) *out = backend;
  else backend_destroy(backend);
  return status;
}

void backend_destroy(Backend *backend) {
  if (backend) backend->calls->close(backend);
  free(backend);
}

Status backend_status(Backend *backend, Error *err) {
  if (backend->status == STATUS_OK) backend->calls->wait(backend);
  if (backend->status != STATUS_OK) *err = backend->error;
  return backend->status;
}

void backend_fail(Backend *backend, const char *what, const char *why) {
  if (backend->status == STATUS_OK)
    backend->status = error_set(&backend->error, STATUS_MACHINE, "%s: %s", what, why);
  if (comm_size(backend->comm) > 1)
    backend->comm->calls->fail(backend->comm, backend->status, &backend->error);
}

double backend_free_bytes(Backend *backend) {
  return backend->calls->free_bytes(backend) / backend->sharers;
}

void backend_copy(Backend *backend, void *to, const void *from, size_t bytes) {
  if (backend->status == STATUS_OK && bytes > 0) backend->calls->copy(backend, to, from, bytes);
}

void backend_clear(Backend *backend, void *memory, size_t bytes) {
  if (backend->status == STATUS_OK && bytes > 0) backend->calls->clear(backend, memory, bytes);
}

uint32_t backend_scan(Backend *backend, uint32_t *values, int64_t count) {
  uint32_t total = 0;
  if (backend->status != STATUS_OK) return 0;
  backend_clear(backend, values + count, sizeof *values);
  backend->calls->scan(backend, values, count + 1);
  backend_copy(backend, &total, values + count, sizeof total);
  return total;
}

void *pool_take(Pool *pool, int64_t count, size_t item_bytes) {
  Backend *backend = pool->backend;
  if (backend->status != STATUS_OK) return NULL;
  const size_t bytes = (size_t)(count > 0 ? count : 1) * item_bytes;
  Allocation *allocation = malloc(sizeof *allocation);
  void *memory = allocation ? backend->calls->allocate(backend, bytes) : NULL;
  if (!memory) {
    free(allocation);
    backend_fail(backend, "out of memory for the solver", "use --crop to solve a smaller part");
    return NULL;
  }
  *allocation = (Allocation){pool->newest, memory, bytes};
  pool->newest = allocation;
  backend->held_bytes += bytes;
  if (backend->held_bytes > backend->peak_bytes) backend->peak_bytes = backend->held_bytes;
  return memory;
}

void *pool_copy(Pool *pool, const void *host, int64_t count, size_t item_bytes) {
  void *memory = pool_take(pool, count, item_bytes);
  backend_copy(pool->backend, memory, host, (size_t)count * item_bytes);
  return memory;
}

void pool_release(Pool *pool) {
  while (pool->newest) {
    Allocation *allocation = pool->newest;
    pool->newest = allocation->older;
    pool->backend->calls->release(pool->backend, allocation->memory);
    pool->backend->held_bytes -= allocation->bytes;
    free(allocation);
  }
}
