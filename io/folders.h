/* Making, locking, listing and deleting folders. Nothing here follows a symbolic link within one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/error.h"

/* For g_free. */
static inline char *path_in(const char *folder, const char *name) {
  return g_build_filename(folder, name, NULL);
}

bool exists_in(const char *folder, const char *name);

/* A free name for a file that is in the way, for g_free. view.py becomes view.kept1.py, so that it still
 * opens. */
char *path_to_keep(const char *path);

Status file_move(const char *from, const char *to, Error *err);

/* Creates a folder and its parents, if they are missing, and checks that it can be written. */
Status folder_make(const char *path, Error *err);

/* Refuses a folder that another run has locked, unless the file system has no locks. A lock ends with its
 * process, however that ends. */
Status folder_lock(const char *folder, int *lock, Error *err);
void folder_unlock(const char *folder, int lock);

/* Adds to `names` those of the files in and below `folder`/`name`, counted from `folder`, each for g_free.
 * There are none if that is no folder. */
Status folder_list(const char *folder, const char *name, GPtrArray *names, Error *err);

/* Against a loss of power: flushes the folder, and the files directly in it, as far as the file system can.
 */
void folder_flush(const char *path);

/* The first deletes a file, or a folder with all that it holds. The second deletes only empty folders, and
 * what is temporary by its ending, .part. */
void tree_delete(const char *path);
void tree_tidy(const char *path);
