/* Other file systems' locks, chosen by LOCKS. With "none" every lock fails, as on Lustre without flock. With
 * "smb" what is locked cannot be read or written through another descriptor, even in the same process. */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-macro-identifier) */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static bool imitates(const char *kind) {
  const char *chosen = getenv("LOCKS");
  return chosen && strcmp(chosen, kind) == 0;
}

static int fail(int code) {
  errno = code;
  return -1;
}

int fcntl(int file, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  void *argument = va_arg(arguments, void *);
  va_end(arguments);
  const bool locks = command == F_GETLK || command == F_SETLK || command == F_SETLKW ||
                     command == F_OFD_GETLK || command == F_OFD_SETLK || command == F_OFD_SETLKW;
  return locks && imitates("none") ? fail(ENOSYS) : REAL(fcntl)(file, command, argument);
}

int flock(int file, int operation) {
  return imitates("none") ? fail(ENOSYS) : REAL(flock)(file, operation);
}

static bool is_barred(int file, off_t offset, size_t count) {
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = (off_t)count};
  return imitates("smb") && count > 0 && offset >= 0 && REAL(fcntl)(file, F_OFD_GETLK, &lock) == 0 &&
         lock.l_type != F_UNLCK;
}

ssize_t read(int file, void *bytes, size_t count) {
  return is_barred(file, lseek(file, 0, SEEK_CUR), count) ? fail(EACCES) : REAL(read)(file, bytes, count);
}

ssize_t pread(int file, void *bytes, size_t count, off_t offset) {
  return is_barred(file, offset, count) ? fail(EACCES) : REAL(pread)(file, bytes, count, offset);
}

ssize_t write(int file, const void *bytes, size_t count) {
  return is_barred(file, lseek(file, 0, SEEK_CUR), count) ? fail(EACCES) : REAL(write)(file, bytes, count);
}

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset) {
  return is_barred(file, offset, count) ? fail(EACCES) : REAL(pwrite)(file, bytes, count, offset);
}
