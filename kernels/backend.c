#include "kernels/backend.h"

#include <stdlib.h>

/* What the back end allocated at once: one array, or room for several small ones. */
typedef struct Arena {
  char *memory;
  size_t bytes, used;
  int holders; /* its arrays, and the back end while that cuts from it */
} Arena;

struct Allocation {
  Allocation *older;
  Arena *arena;
  size_t begin, bytes;
};

static size_t aligned(size_t bytes) {
  return (bytes + 255) / 256 * 256;
}

/* With one holder, or NULL. */
static Arena *arena_create(Backend *backend, size_t bytes) {
  Arena *arena = malloc(sizeof *arena);
  char *memory = arena ? backend->calls->allocate(backend, bytes) : NULL;
  if (!memory) {
    free(arena);
    return NULL;
  }
  *arena = (Arena){memory, bytes, 0, 1};
  return arena;
}

static void arena_drop(Backend *backend, Arena *arena) {
  if (!arena || --arena->holders > 0) return;
  backend->calls->release(backend, arena->memory);
  free(arena);
}

/* One that has room for an array and counts it among its holders, or NULL. */
static Arena *arena_hold(Backend *backend, size_t bytes) {
  if (bytes > backend->arena_bytes / 4) return arena_create(backend, bytes);
  if (backend->arena && backend->arena->holders == 1) backend->arena->used = 0;
  if (!backend->arena || backend->arena->used + bytes > backend->arena->bytes) {
    arena_drop(backend, backend->arena);
    backend->arena = arena_create(backend, backend->arena_bytes);
  }
  if (backend->arena) backend->arena->holders++;
  return backend->arena;
}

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
  if (!backend) return;
  arena_drop(backend, backend->arena);
  backend->calls->close(backend);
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
  Arena *arena = allocation ? arena_hold(backend, bytes) : NULL;
  if (!arena) {
    free(allocation);
    backend_fail(backend, "out of memory for the solver", "use --crop to solve a smaller part");
    return NULL;
  }
  *allocation = (Allocation){pool->newest, arena, arena->used, bytes};
  pool->newest = allocation;
  arena->used += aligned(bytes);
  backend->held_bytes += bytes;
  if (backend->held_bytes > backend->peak_bytes) backend->peak_bytes = backend->held_bytes;
  return arena->memory + allocation->begin;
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
    /* Work is queued in order, so the room may be used again at once. */
    Arena *arena = allocation->arena;
    if (arena->used == allocation->begin + aligned(allocation->bytes)) arena->used = allocation->begin;
    arena_drop(pool->backend, arena);
    pool->backend->held_bytes -= allocation->bytes;
    free(allocation);
  }
}
