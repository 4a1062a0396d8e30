#include "src/base/machine.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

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

/* The number after `key` at the start of a line of a kernel status file, or `absent`. */
static double read_entry(const char *path, const char *key, double absent) {
  FILE *file = fopen(path, "r");
  if (!file) return absent;
  double value = absent;
  char line[256];
  while (fgets(line, sizeof line, file)) {
    if (strncmp(line, key, strlen(key)) != 0) continue;
    char *end = NULL;
    const double number = strtod(line + strlen(key), &end);
    if (end != line + strlen(key)) value = number;
    break;
  }
  fclose(file);
  return value;
}

/* The tightest limit on this process's control group or one above it: a container's, or a batch job's. */
static double group_limit_bytes(void) {
  char group[1024] = "", line[sizeof group];
  FILE *file = fopen("/proc/self/cgroup", "r");
  if (file) {
    while (fgets(line, sizeof line, file)) sscanf(line, "0::%1000[^\n]", group);
    fclose(file);
  }
  double limit = read_entry("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", INFINITY);
  for (;;) {
    char path[sizeof group + 32];
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", group);
    limit = fmin(limit, read_entry(path, "", INFINITY));
    char *slash = strrchr(group, '/');
    if (!slash) return limit;
    *slash = '\0';
  }
}

double machine_free_bytes(void) {
  double bytes = 1024 * read_entry("/proc/meminfo", "MemAvailable:", INFINITY);
  bytes = fmin(bytes, group_limit_bytes() - 1024 * read_entry("/proc/self/status", "VmRSS:", 0));
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    bytes = fmin(bytes, (double)limit.rlim_cur - 1024 * read_entry("/proc/self/status", "VmSize:", 0));
  return fmax(bytes, 0);
}

double machine_peak_bytes(void) {
  return 1024 * read_entry("/proc/self/status", "VmHWM:", 0);
}

Status machine_require(double bytes, const char *what, const char *advice, Error *err) {
  const double free_bytes = machine_free_bytes();
  if (bytes <= free_bytes) return STATUS_OK;
  return error_set(err, STATUS_MACHINE, "%s needs %.3g GB of memory and %.3g GB are free; %s", what,
                   bytes / 1e9, free_bytes / 1e9, advice);
}

static void *pass_gate(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

Status machine_require_threads(int count, Error *err) {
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
