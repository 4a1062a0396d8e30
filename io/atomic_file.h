/* Whole files or none: a file is written under a temporary name, then renamed. Within the --out folder of the
 * thread's run, io/out_folder.h says where and when. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "io/paths.h"

typedef struct {
  char path[PATH_MAX];      /* where the file belongs; the name to use in messages */
  char temporary[PATH_MAX]; /* where to write it */
} AtomicFile;

/* Creates the empty temporary file, which proves that the place can be written. On success the caller must
 * call atomic_file_finish. */
Status atomic_file_begin(AtomicFile *atomic, const char *path, Error *err);

/* If `written` is STATUS_OK, moves the file into place; otherwise removes it and returns `written`. */
Status atomic_file_finish(AtomicFile *atomic, Status written, Error *err);

/* The same pair for a file that is written through a stream. The second closes it, and fails if any write to
 * it did. */
Status atomic_file_open(AtomicFile *atomic, const char *path, FILE **file, Error *err);
Status atomic_file_close(AtomicFile *atomic, FILE *file, Status written, Error *err);

/* Writes a line or more of text as a whole file, with a final line end. */
Status atomic_write_text(const char *path, const char *text, Error *err);

/* Creates a folder for staged files, and its parents, if they are missing. */
Status folder_create(const char *path, Error *err);
