#include "io/staged.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/folders.h"
#include "io/ledger.h"

Status staged_begin(Staged *staged, const char *path, Error *err) {
  g_autofree char *place = ledger_place(path);
  if (snprintf(staged->temporary, PATH_MAX, "%s.%ld.part", place, (long)getpid()) >= PATH_MAX)
    return write_error(path, ENAMETOOLONG, err);
  snprintf(staged->path, PATH_MAX, "%s", path);
  struct stat existing; /* renaming would replace a device or a pipe instead of writing to it */
  if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
    return error_set(err, STATUS_INPUT, "cannot write %s: it is not a regular file; choose another name",
                     path);
  const int file = open(staged->temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666);
  if (file < 0) return write_error(path, errno, err);
  return close(file) == 0 ? STATUS_OK : staged_finish(staged, write_error(path, errno, err), err);
}

Status staged_finish(Staged *staged, Status written, Error *err) {
  if (written == STATUS_OK) written = ledger_admit(staged->temporary, staged->path, err);
  if (written != STATUS_OK) unlink(staged->temporary);
  return written;
}

Status staged_open(Staged *staged, const char *path, FILE **file, Error *err) {
  TRY(staged_begin(staged, path, err));
  *file = fopen(staged->temporary, "wb");
  return *file ? STATUS_OK : staged_finish(staged, write_error(path, errno, err), err);
}

Status staged_close(Staged *staged, FILE *file, Status written, Error *err) {
  if (ferror(file) && written == STATUS_OK) written = write_error(staged->path, errno, err);
  if (fclose(file) != 0 && written == STATUS_OK) written = write_error(staged->path, errno, err);
  return staged_finish(staged, written, err);
}

Status staged_write_text(const char *path, const char *text, Error *err) {
  Staged staged;
  FILE *file = NULL;
  TRY(staged_open(&staged, path, &file, err));
  const bool written = fprintf(file, "%s\n", text) >= 0;
  return staged_close(&staged, file, written ? STATUS_OK : write_error(path, errno, err), err);
}

Status folder_create(const char *path, Error *err) {
  g_autofree char *place = ledger_place(path);
  return folder_make(place, err);
}
