#include "io/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/folders.h"
#include "io/out_folder.h"

Status atomic_file_begin(AtomicFile *atomic, const char *path, Error *err) {
  g_autofree char *place = out_folder_place(path);
  if (snprintf(atomic->temporary, PATH_MAX, "%s.%ld.part", place, (long)getpid()) >= PATH_MAX)
    return write_error(path, ENAMETOOLONG, err);
  snprintf(atomic->path, PATH_MAX, "%s", path);
  struct stat existing; /* renaming would replace a device or a pipe instead of writing to it */
  if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
    return error_set(err, STATUS_INPUT, "cannot write %s: it is not a regular file; choose another name",
                     path);
  const int file = open(atomic->temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666);
  if (file < 0) return write_error(path, errno, err);
  return close(file) == 0 ? STATUS_OK : atomic_file_finish(atomic, write_error(path, errno, err), err);
}

Status atomic_file_finish(AtomicFile *atomic, Status written, Error *err) {
  if (written == STATUS_OK) written = out_folder_admit(atomic->temporary, atomic->path, err);
  if (written != STATUS_OK) unlink(atomic->temporary);
  return written;
}

Status atomic_file_open(AtomicFile *atomic, const char *path, FILE **file, Error *err) {
  TRY(atomic_file_begin(atomic, path, err));
  *file = fopen(atomic->temporary, "wb");
  return *file ? STATUS_OK : atomic_file_finish(atomic, write_error(path, errno, err), err);
}

Status atomic_file_close(AtomicFile *atomic, FILE *file, Status written, Error *err) {
  if (ferror(file) && written == STATUS_OK) written = write_error(atomic->path, errno, err);
  if (fclose(file) != 0 && written == STATUS_OK) written = write_error(atomic->path, errno, err);
  return atomic_file_finish(atomic, written, err);
}

Status atomic_write_text(const char *path, const char *text, Error *err) {
  AtomicFile atomic;
  FILE *file = NULL;
  TRY(atomic_file_open(&atomic, path, &file, err));
  const bool written = fprintf(file, "%s\n", text) >= 0;
  return atomic_file_close(&atomic, file, written ? STATUS_OK : write_error(path, errno, err), err);
}

Status folder_create(const char *path, Error *err) {
  g_autofree char *place = out_folder_place(path);
  return folder_make(place, err);
}
