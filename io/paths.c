#include "io/paths.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, extension) == 0;
}

Status path_from(const char *origin, const char *name, char path[PATH_MAX], Error *err) {
  const char *home = strncmp(name, "~/", 2) == 0 ? getenv("HOME") : NULL;
  const char *slash = strrchr(origin, '/');
  const int folder = home ? (int)strlen(home) : slash && *name != '/' ? (int)(slash + 1 - origin) : 0;
  if (*name == '\0') return error_set(err, STATUS_INPUT, "the name is empty");
  if (snprintf(path, PATH_MAX, "%.*s%s", folder, home ? home : origin, home ? name + 1 : name) >= PATH_MAX)
    return error_set(err, STATUS_INPUT, "the name is too long");
  struct stat entry;
  if (stat(path, &entry) == 0) return STATUS_OK;
  if (name[0] == '\\' || (name[1] == ':' && name[2] == '\\'))
    return error_set(err, STATUS_INPUT, "%s is a place on a Windows drive; give its path on this machine",
                     name);
  for (char *c = path + folder; (c = strchr(c, '\\'));) *c = '/';
  return STATUS_OK;
}

bool same_file(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

char *shell_word(const char *text) {
  const bool is_plain = text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:_")] == '\0';
  return is_plain ? g_strdup(text) : g_shell_quote(text);
}

Status read_error(const char *path, int code, Error *err) {
  const bool machine = code == EIO || code == ENOMEM || code == EMFILE || code == ENFILE;
  return error_set(err, machine ? STATUS_MACHINE : STATUS_INPUT, "cannot read %s: %s", path, strerror(code));
}

Status write_error(const char *path, int code, Error *err) {
  const bool misplaced = code == ENOENT || code == ENOTDIR || code == EISDIR || code == EACCES ||
                         code == EROFS || code == ENAMETOOLONG;
  const bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
  return error_set(err, misplaced ? STATUS_INPUT : STATUS_MACHINE, "cannot write %s: %s; %s", path,
                   strerror(code ? code : EIO),
                   full ? "free some disk space or write elsewhere" : "choose another place");
}
