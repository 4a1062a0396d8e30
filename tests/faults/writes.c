/* Each call that changes the disk fails as on a full one. */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-macro-identifier) */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/faults/faults.h"

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static bool fails(const char *what) {
  if (!fault_is_due(FAULT_WRITE, what)) return false;
  errno = ENOSPC;
  return true;
}

ssize_t write(int file, const void *bytes, size_t count) {
  return fails("write") ? -1 : REAL(write)(file, bytes, count);
}

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset) {
  return fails("pwrite") ? -1 : REAL(pwrite)(file, bytes, count, offset);
}

int fsync(int file) {
  (void)file;
  return fails("fsync") ? -1 : 0;
}

int rename(const char *from, const char *to) {
  return fails("rename") ? -1 : REAL(rename)(from, to);
}

int mkdir(const char *path, mode_t mode) {
  return access(path, F_OK) != 0 && fails("mkdir") ? -1 : REAL(mkdir)(path, mode);
}

int open(const char *path, int flags, ...) {
  if (!(flags & O_CREAT)) return REAL(open)(path, flags);
  va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = va_arg(arguments, mode_t);
  va_end(arguments);
  return fails("open") ? -1 : REAL(open)(path, flags, mode);
}

/* The C library's own writes cannot be caught, so a stream is pointed at a device that is always full. */
static bool is_written(FILE *stream) {
  return fileno(stream) > STDERR_FILENO && (fcntl(fileno(stream), F_GETFL) & O_ACCMODE) != O_RDONLY;
}

static void fill_disk(FILE *stream) {
  const int full = open("/dev/full", O_WRONLY);
  if (dup2(full, fileno(stream)) < 0) abort();
  close(full);
}

FILE *fopen(const char *path, const char *mode) {
  if (*mode != 'r' && fails("fopen")) return NULL;
  FILE *stream = REAL(fopen)(path, mode);
  if (stream && *mode != 'r' && fails("every write of a stream")) fill_disk(stream);
  return stream;
}

/* Later writes succeed, so the caller must notice this one. */
size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
  if (size * count == 0 || !is_written(stream) || !fails("fwrite"))
    return REAL(fwrite)(items, size, count, stream);
  const int file = dup(fileno(stream));
  fill_disk(stream);
  REAL(fwrite)(items, size, count, stream);
  fflush(stream);
  if (dup2(file, fileno(stream)) < 0) abort();
  close(file);
  errno = ENOSPC;
  return 0;
}

int fclose(FILE *stream) {
  if (is_written(stream) && fails("fclose")) fill_disk(stream);
  return REAL(fclose)(stream);
}
