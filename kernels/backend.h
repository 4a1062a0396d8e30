/* A back end: memory and kernels on the CPU or on a GPU, behind one interface.
 *
 * Work is queued, so a failure shows later than its cause. The back end keeps the first one and ignores all
 * work after it; callers ask backend_status wherever they are about to rely on a result. On several ranks,
 * whose other ranks would wait for this one, a failure ends the run at once. */
#pragma once

#include <stddef.h>

#include "base/comm.h"
#include "base/error.h"
#include "kernels/catalog.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU } BackendKind;
typedef enum { PRECISION_SINGLE, PRECISION_DOUBLE } Precision;

static inline size_t precision_bytes(Precision precision) {
  return precision == PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
}

/* What each kind of back end implements. Others use the functions below. */
typedef struct {
  void *(*allocate)(Backend *backend, size_t bytes);
  void (*release)(Backend *backend, void *memory);
  void (*copy)(Backend *backend, void *to, const void *from, size_t bytes);
  void (*clear)(Backend *backend, void *memory, size_t bytes);
  void (*scan)(Backend *backend, uint32_t *values, int64_t count);
  void (*wait)(Backend *backend);
  double (*free_bytes)(Backend *backend);
  void (*close)(Backend *backend);
  /* For kernels/exchange.h; NULL where the back end's memory is the host's. `stage` lends pinned host memory
   * until it is next called. `copy_aside` waits for what was queued before `mark`, but for nothing later. */
  void *(*stage)(Backend *backend, size_t bytes);
  void (*mark)(Backend *backend);
  void (*copy_aside)(Backend *backend, void *to, const void *from, size_t bytes);
} BackendCalls;

struct Backend {
  BackendKind kind;           /* never BACKEND_AUTO */
  char name[288];             /* the card, or "CPU" */
  Error why_not_cuda;         /* when BACKEND_AUTO chose the CPU */
  const Kernels *kernels[2];  /* by Precision; kernels that touch no `real` are the same in both */
  Kernels d2q9[2];            /* the same, with those of LATTICE_CATALOG replaced */
  Comm *comm;                 /* over whose ranks SUM kernels add; may be NULL */
  unsigned char identity[16]; /* of a GPU */
  int sharers;                /* the ranks that draw on the same memory */
  size_t held_bytes, peak_bytes;
  size_t arena_bytes;  /* where allocating is slow, small arrays are cut from arenas of this size; else 0 */
  struct Arena *arena; /* the one that is being cut */
  Status status;
  Error error;
  const BackendCalls *calls;
  bool backwards;       /* the direction of the last pass over the populations */
  double *partial_sums; /* scratch for SUM kernels */
  struct Aside *aside;  /* what a GPU needs for exchanges */
};

/* The caller releases *out with backend_destroy, after every pool on it. With no communicator, it may be
 * called from any thread. The ranks on one machine take its GPUs in turn. */
Status backend_create(BackendKind kind, Comm *comm, Backend **out, Error *err);
void backend_destroy(Backend *backend);

/* Waits for queued work, and reports the first failure since the back end was created. */
Status backend_status(Backend *backend, Error *err);

/* Records a failure of the machine, unless there already is one. */
void backend_fail(Backend *backend, const char *what, const char *why);

/* This rank's share. */
double backend_free_bytes(Backend *backend);

/* Either side may be the host's memory or the back end's. A copy to the host has finished on return. */
void backend_copy(Backend *backend, void *to, const void *from, size_t bytes);
void backend_clear(Backend *backend, void *memory, size_t bytes);

/* Replaces `count` values by the sum of those before each, and writes their total after them. Returns it. */
uint32_t backend_scan(Backend *backend, uint32_t *values, int64_t count);

/* Back-end memory that is released together. Start with (Pool){backend, NULL}. */
typedef struct Allocation Allocation;
typedef struct {
  Backend *backend;
  Allocation *newest;
} Pool;

/* Uninitialised memory, or NULL after a failure. */
void *pool_take(Pool *pool, int64_t count, size_t item_bytes);
/* The same, filled from the host or the back end. */
void *pool_copy(Pool *pool, const void *host, int64_t count, size_t item_bytes);
void pool_release(Pool *pool);

/* For backend_create: fill in a zeroed Backend. */
Status cpu_open(Backend *backend, Error *err);
Status cuda_open(Backend *backend, Error *err);
void backend_install(Backend *backend, Precision precision, const Kernels *all, const LatticeKernels *d2q9);

#ifdef __cplusplus
}
#endif
