/* The CPU back end, apart from its launchers. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/machine.h"
#include "kernels/cpu/launch.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static void *cpu_allocate(Backend *backend, size_t bytes) {
  (void)backend;
  void *memory = NULL;
  const bool large = bytes >= 4 * (size_t)HUGE_PAGE;
  if (posix_memalign(&memory, large ? HUGE_PAGE : CACHE_LINE, bytes) != 0) return NULL;
  /* A step touches dozens of distant pages at once. This is only advice, so a refusal does no harm. */
  if (large) (void)madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

static void cpu_release(Backend *backend, void *memory) {
  (void)backend;
  free(memory);
}

/* Copies, or clears if `from` is NULL. */
static void cpu_copy(Backend *backend, void *to, const void *from, size_t bytes) {
  (void)backend;
  const size_t part = bytes / CPU_CHUNK_LIMIT + HUGE_PAGE;
#pragma omp parallel for schedule(static) if (bytes > part)
  for (size_t begin = 0; begin < bytes; begin += part) {
    const size_t length = bytes - begin < part ? bytes - begin : part;
    if (from) memcpy((char *)to + begin, (const char *)from + begin, length);
    else memset((char *)to + begin, 0, length);
  }
}

static void cpu_clear(Backend *backend, void *memory, size_t bytes) {
  cpu_copy(backend, memory, NULL, bytes);
}

static void cpu_scan(Backend *backend, uint32_t *values, int64_t count) {
  (void)backend;
  uint32_t total = 0;
  for (int64_t i = 0; i < count; i++) {
    total += values[i];
    values[i] = total - values[i];
  }
}

static void cpu_wait(Backend *backend) {
  (void)backend; /* launches return when they are done */
}

static double cpu_free_bytes(Backend *backend) {
  (void)backend;
  return machine_free_bytes();
}

static void cpu_close(Backend *backend) {
  free(backend->partial_sums);
}

Status cpu_open(Backend *backend, Error *err) {
  static const BackendCalls calls = {cpu_allocate, cpu_release,    cpu_copy,  cpu_clear,    cpu_scan,
                                     cpu_wait,     cpu_free_bytes, cpu_close, .stage = NULL};
  backend->partial_sums = calloc((size_t)CPU_CHUNK_LIMIT * SUM_LIMIT, sizeof(double));
  if (!backend->partial_sums) return error_memory(err, "the back end");
  backend->kind = BACKEND_CPU;
  backend->calls = &calls;
  backend_install(backend, PRECISION_SINGLE, &cpu_kernels_single, &cpu_d2q9_single);
  backend_install(backend, PRECISION_DOUBLE, &cpu_kernels_double, &cpu_d2q9_double);
  snprintf(backend->name, sizeof backend->name, "CPU");
  return STATUS_OK;
}
