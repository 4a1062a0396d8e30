#include "base/machine.h"

#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "base/cgroup.h"
#include "base/kernel_file.h"

double machine_seconds(void) {
  struct timespec now = {0, 0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double machine_lap(double *clock) {
  const double before = *clock;
  *clock = machine_seconds();
  return *clock - before;
}

static double status_bytes(const char *key) {
  return 1024 * kernel_file_number("/proc/self", "status", key, 0);
}

static double address_limit_bytes(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? (double)limit.rlim_cur
                                                                              : INFINITY;
}

double machine_free_bytes(void) {
  const double bytes =
      fmin(1024 * kernel_file_number("/proc", "meminfo", "MemAvailable:", INFINITY), cgroup_free_bytes(""));
  return fmax(fmin(bytes, address_limit_bytes() - status_bytes("VmSize:")), 0);
}

double machine_peak_bytes(void) {
  return status_bytes("VmHWM:");
}

Status machine_require(double bytes, const char *what, const char *advice, Error *err) {
  const double free_bytes = machine_free_bytes();
  if (bytes <= free_bytes) return STATUS_OK;
  return error_set(err, STATUS_MACHINE, "%s needs %.3g GB of memory and %.3g GB are free; %s", what,
                   bytes / 1e9, free_bytes / 1e9, advice);
}

int machine_default_threads(int processes) {
  const int threads = omp_get_max_threads();
  if (getenv("OMP_NUM_THREADS")) return threads;
  return (int)fmin(threads, fmax(round(cgroup_processors("") / processes), 1));
}

static void *pass_gate(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

Status machine_require_threads(int count, Error *err) {
  /* A thread's first allocation would reserve 64 MB of addresses for a heap of its own, and which threads get
   * that far differs from run to run. What is free could then not be foretold. */
  if (isfinite(address_limit_bytes())) mallopt(M_ARENA_MAX, 1);
  pthread_t *threads = calloc((size_t)count, sizeof *threads);
  if (!threads) return error_memory(err, "the threads");
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&gate);
  int started = 1;
  while (started < count && pthread_create(&threads[started], NULL, pass_gate, &gate) == 0) started++;
  pthread_mutex_unlock(&gate);
  for (int i = 1; i < started; i++) pthread_join(threads[i], NULL);
  free(threads);
  if (started == count) return STATUS_OK;
  return error_set(
      err, STATUS_MACHINE,
      "only %d of %d threads can start within the limits on memory and processes; give fewer with --threads",
      started, count);
}
