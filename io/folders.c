#include "io/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/paths.h"

#define LOCK_NAME ".permea-lock"

bool exists_in(const char *folder, const char *name) {
  g_autofree char *path = path_in(folder, name);
  return lstat(path, &(struct stat){0}) == 0;
}

char *path_to_keep(const char *path) {
  const char *dot = strrchr(path, '.'), *extension = dot && !strchr(dot, '/') ? dot : strchr(path, '\0');
  for (int number = 1;; number++) {
    g_autofree char *kept =
        g_strdup_printf("%.*s.kept%d%s", (int)(extension - path), path, number, extension);
    if (lstat(kept, &(struct stat){0}) != 0) return g_steal_pointer(&kept);
  }
}

Status file_move(const char *from, const char *to, Error *err) {
  return rename(from, to) == 0 ? STATUS_OK : write_error(to, errno, err);
}

static bool is_folder(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

Status folder_make(const char *path, Error *err) {
  const bool made = g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK | X_OK) == 0;
  return made ? STATUS_OK : write_error(path, errno, err);
}

/* The lock is on an empty file that nobody reads, since SMB refuses to read what is locked. A file with no
 * name left was unlocked just now, and yet another run may have its successor. */
Status folder_lock(const char *folder, int *lock, Error *err) {
  g_autofree char *path = path_in(folder, LOCK_NAME);
  if ((*lock = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666)) < 0)
    return write_error(path, errno, err);
  struct stat facts;
  const bool is_taken = fcntl(*lock, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
                        (errno == EAGAIN || errno == EACCES);
  if (!is_taken && (fstat(*lock, &facts) != 0 || facts.st_nlink > 0)) return STATUS_OK;
  close(*lock);
  return error_set(err, STATUS_INPUT, "another run is writing to %s; wait for it, or choose another --out",
                   folder);
}

void folder_unlock(const char *folder, int lock) {
  g_autofree char *path = path_in(folder, LOCK_NAME);
  unlink(path);
  close(lock);
}

Status folder_list(const char *folder, const char *name, GPtrArray *names, Error *err) {
  g_autofree char *path = path_in(folder, name);
  if (!is_folder(path)) return STATUS_OK;
  g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
  if (!entries) return read_error(path, errno, err);
  for (const char *entry = NULL; (entry = g_dir_read_name(entries));) {
    g_autofree char *inner = path_in(name, entry), *place = path_in(path, entry);
    if (is_folder(place)) TRY(folder_list(folder, inner, names, err));
    else g_ptr_array_add(names, g_steal_pointer(&inner));
  }
  return STATUS_OK;
}

static void for_each_in(const char *path, void (*act)(const char *)) {
  g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
  for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
    g_autofree char *inner = path_in(path, entry);
    act(inner);
  }
}

static void flush(const char *path) {
  const int file = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
  if (file < 0) return;
  fsync(file);
  close(file);
}

void folder_flush(const char *path) {
  g_autofree char *itself = path_in(path, ".");
  for_each_in(path, flush);
  flush(itself);
}

void tree_delete(const char *path) {
  if (is_folder(path)) for_each_in(path, tree_delete);
  remove(path);
}

void tree_tidy(const char *path) {
  if (has_extension(path, ".part")) tree_delete(path);
  if (!is_folder(path)) return;
  for_each_in(path, tree_tidy);
  rmdir(path);
}
