/* The list is a heading and then these lines, each written before the act that it describes:
 *   part NAME            a temporary file or folder
 *   file SIZE CRC NAME   a whole file
 *   nest NAME            a folder of folders, each with a list of its own
 *   kept NAME            the new name of a file that was in the way
 *   replace, continue    the start of a run
 * If the last start is `replace`, all above it is still to be removed. Locks on the list's bytes, which end
 * with their process however that ends, say who has the folder open. */
#include "io/ledger.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "io/paths.h"
#include "io/staged.h"

#define LIST_NAME ".permea-files"
#define HEADING "permea-files 1\n"

enum { BYTE_EDITING, BYTE_RUNNING, BYTE_OF_PROCESS_0 };
enum { LIST_BYTE_LIMIT = 64 << 20, SIGNED_BYTES = 1 << 20, KEPT_LIMIT = 10000 };

typedef struct {
  char text[PATH_MAX + 64];
} Line;

/* A list that is held for editing, with its text. */
typedef struct {
  const char *folder;
  int folder_length, file;
  char *text;
  const char *current; /* while an earlier run is being removed: the lines of this one */
} List;

static Line place_of(const List *list, const char *name) {
  Line path;
  snprintf(path.text, sizeof path.text, "%.*s%.*s", list->folder_length, list->folder,
           (int)strcspn(name, "\n"), name);
  return path;
}

/* Spelt out, so that static analysis sees that it is a failure. */
static Status list_error(const List *list, int code, Error *err) {
  return write_error(place_of(list, LIST_NAME).text, code, err) == STATUS_INPUT ? STATUS_INPUT
                                                                                : STATUS_MACHINE;
}

/* Yields 0 or an errno value. */
static int lock_byte(int file, int command, short type, off_t byte) {
  struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  return fcntl(file, command, &lock) == 0 ? 0 : errno;
}

/* Where the file system has no locks, that cannot be told, and is taken to be so. */
static bool is_open_here(int file) {
  struct flock lock = {
      .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = BYTE_OF_PROCESS_0 + getpid(), .l_len = 1};
  return fcntl(file, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

static Status append(const List *list, const char *line, Error *err) {
  const off_t end = lseek(list->file, 0, SEEK_END);
  const ssize_t written = write(list->file, line, strlen(line));
  if (written == (ssize_t)strlen(line)) return STATUS_OK;
  const int code = written < 0 ? errno : ENOSPC;
  return list_error(list, ftruncate(list->file, end) == 0 ? code : errno, err);
}

static Status append_name(const List *list, const char *kind, const char *path, Error *err) {
  Line line;
  snprintf(line.text, sizeof line.text, "%.40s %.*s\n", kind, PATH_MAX, path + list->folder_length);
  return append(list, line.text, err);
}

static Status load(List *list, Error *err) {
  struct stat entry;
  lock_byte(list->file, F_OFD_SETLKW, F_WRLCK, BYTE_EDITING);
  if (fstat(list->file, &entry) != 0) return list_error(list, errno, err);
  const size_t length = entry.st_size <= LIST_BYTE_LIMIT ? (size_t)entry.st_size : 1;
  if (!(list->text = calloc(length + 1, 1))) return error_memory(err, "the list of written files");
  if (pread(list->file, list->text, length, 0) != (ssize_t)length) return list_error(list, errno, err);
  if (length == 0) return append(list, HEADING, err);
  if (strncmp(list->text, HEADING, strlen(HEADING)) == 0) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s is damaged or from a newer permea; delete it, or choose another --out",
                   place_of(list, LIST_NAME).text);
}

/* "file SIZE CRC", or nothing if there is no such plain file. The checksum covers the whole of anything that
 * a person would edit, and unlike a date it survives copying. */
static Line sign(const char *path) {
  Line signature = {""};
  struct stat entry;
  const int file = lstat(path, &entry) == 0 && S_ISREG(entry.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return signature;
  unsigned char block[1 << 14];
  uLong crc = 0;
  ssize_t got = 0;
  for (ssize_t done = 0; done < SIGNED_BYTES && (got = read(file, block, sizeof block)) > 0; done += got)
    crc = crc32(crc, block, (uInt)got);
  close(file);
  snprintf(signature.text, sizeof signature.text, "file %016jx %08lx", (uintmax_t)entry.st_size, crc);
  return signature;
}

enum { SIGNATURE_LENGTH = 4 + 1 + 16 + 1 + 8 };

/* Spares one that another process of this run is about to write in. */
static void remove_empty_folders(const List *list, Line path) {
  char *name = path.text + list->folder_length;
  for (char *slash = NULL; (slash = strrchr(name, '/'));) {
    slash[1] = '\0';
    if (list->current && strstr(list->current, name)) return;
    *slash = '\0';
    if (rmdir(path.text) != 0) return;
  }
}

static void remove_above(const List *list, const char *end);

/* Leaves a folder in which a run is writing. */
static void remove_run(const List *outer, const char *folder) {
  List list = {folder, (int)strlen(folder), -1, NULL, NULL};
  const Line path = place_of(&list, LIST_NAME);
  if ((list.file = open(path.text, O_RDWR | O_NOFOLLOW | O_CLOEXEC)) < 0) return;
  if (lock_byte(list.file, F_OFD_SETLK, F_WRLCK, BYTE_RUNNING) != EAGAIN &&
      load(&list, &(Error){""}) == STATUS_OK) {
    remove_above(&list, list.text + strlen(list.text));
    unlink(path.text);
    remove_empty_folders(outer, path);
  }
  free(list.text);
  close(list.file);
}

/* A run that has a nest of its own takes the earlier one over. */
static void remove_nest(const List *list, const char *name) {
  const Line nest = place_of(list, name);
  if (strstr(nest.text + list->folder_length, "..") ||
      (list->current && strstr(list->current - 1, "\nnest ")))
    return;
  DIR *folders = opendir(nest.text);
  for (const struct dirent *entry = NULL; folders && (entry = readdir(folders));) {
    Line folder;
    snprintf(folder.text, sizeof folder.text, "%.*s/%s/", PATH_MAX - NAME_MAX, nest.text, entry->d_name);
    if (*entry->d_name != '.' && entry->d_type != DT_LNK) remove_run(list, folder.text);
  }
  if (folders) closedir(folders);
}

static void remove_listed(const List *list, const char *line) {
  if (strncmp(line, "nest ", 5) == 0) remove_nest(list, line + 5);
  const bool whole = strncmp(line, "file ", 5) == 0 && strcspn(line, "\n") > SIGNATURE_LENGTH;
  if (!whole && strncmp(line, "part ", 5) != 0) return;
  const Line path = place_of(list, line + (whole ? SIGNATURE_LENGTH + 1 : 5));
  const char *name = path.text + list->folder_length;
  if (strstr(name, "../")) return;
  if (whole ? strncmp(sign(path.text).text, line, SIGNATURE_LENGTH) != 0 : !has_extension(name, ".part"))
    return;
  if (!whole) scratch_remove(path.text);
  unlink(path.text);
  remove_empty_folders(list, path);
}

/* Newest first, so that no result outlasts the files that it names. */
static void remove_above(const List *list, const char *end) {
  while ((end = memrchr(list->text, '\n', (size_t)(end - list->text)))) remove_listed(list, end + 1);
}

/* What follows the last `replace`, if the files above it are still to be removed; or NULL. */
static char *find_replacement(const List *list) {
  char *start = NULL;
  for (char *found = list->text; (found = strstr(found, "\nreplace\n")); found++) start = found;
  return start && !strstr(start, "\ncontinue\n") ? start + strlen("\nreplace\n") : NULL;
}

static Status clear_earlier_run(List *list, Error *err) {
  const char *rest = list->current = find_replacement(list);
  if (!rest) return STATUS_OK;
  remove_above(list, rest - 1);
  memmove(list->text + strlen(HEADING), rest, strlen(rest) + 1);
  const ssize_t length = (ssize_t)strlen(list->text);
  const bool written =
      pwrite(list->file, list->text, (size_t)length, 0) == length && ftruncate(list->file, length) == 0;
  return written ? STATUS_OK : list_error(list, errno, err);
}

static bool is_ours(const List *list, const char *path) {
  Line line;
  snprintf(line.text, sizeof line.text, "\n%.*s %.*s\n", SIGNATURE_LENGTH, sign(path).text, PATH_MAX,
           path + list->folder_length);
  return strstr(list->text, line.text) != NULL;
}

/* view.py becomes view.kept1.py, so that it still opens. */
static Status move_aside(const List *list, const char *path, Error *err) {
  const char *name = strrchr(path, '/'), *extension = strrchr(name, '.') ? strrchr(name, '.') : "";
  Line kept;
  struct stat entry;
  for (int number = 1; number <= KEPT_LIMIT; number++) {
    snprintf(kept.text, sizeof kept.text, "%.*s.kept%d%s", (int)(strlen(path) - strlen(extension)), path,
             number, extension);
    if (lstat(kept.text, &entry) == 0) continue;
    TRY(append_name(list, "kept", kept.text, err));
    return rename(path, kept.text) == 0 ? STATUS_OK : write_error(kept.text, errno, err);
  }
  return write_error(kept.text, EEXIST, err);
}

/* Opens the list of the nearest folder above `path` that this process has open, if there is one. */
static bool find_list(const char *path, List *list) {
  for (const char *slash = path + strlen(path); (slash = memrchr(path, '/', (size_t)(slash - path)));) {
    *list = (List){path, (int)(slash + 1 - path), -1, NULL, NULL};
    list->file = open(place_of(list, LIST_NAME).text, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (list->file >= 0 && is_open_here(list->file)) return true;
    if (list->file >= 0) close(list->file);
  }
  return false;
}

static Status announce(const char *kind, const char *path, Error *err) {
  List list;
  if (!find_list(path, &list)) return STATUS_OK;
  lock_byte(list.file, F_OFD_SETLKW, F_WRLCK, BYTE_EDITING);
  const Status status = append_name(&list, kind, path, err);
  close(list.file);
  return status;
}

Status ledger_expect(const char *temporary, Error *err) {
  return announce("part", temporary, err);
}

Status ledger_nest(const char *folder, Error *err) {
  return announce("nest", folder, err);
}

static Status admit(List *list, const char *temporary, const char *path, Error *err) {
  TRY(load(list, err));
  TRY(clear_earlier_run(list, err));
  struct stat entry;
  if (lstat(path, &entry) == 0 && !is_ours(list, path)) TRY(move_aside(list, path, err));
  return append_name(list, sign(temporary).text, path, err);
}

Status ledger_admit(const char *temporary, const char *path, Error *err) {
  List list;
  if (!find_list(path, &list)) return STATUS_OK;
  const Status status = admit(&list, temporary, path, err);
  free(list.text);
  close(list.file);
  return status;
}

/* Those of a run that was killed; a checkpoint's can be huge. */
static void remove_parts(const List *list) {
  for (const char *line = list->text; (line = strstr(line, "\npart ")); line++) remove_listed(list, line + 1);
}

static Status begin_run(List *list, LedgerMode mode, Error *err) {
  lock_byte(list->file, F_OFD_SETLK, F_RDLCK, BYTE_OF_PROCESS_0 + getpid());
  TRY(load(list, err));
  if (mode == LEDGER_CONTINUE) remove_parts(list);
  return mode == LEDGER_JOIN ? STATUS_OK
                             : append(list, mode == LEDGER_REPLACE ? "replace\n" : "continue\n", err);
}

Status ledger_open(Ledger *ledger, const char *folder, LedgerMode mode, Error *err) {
  TRY(folder_create(folder, err));
  const int length =
      snprintf(ledger->folder, PATH_MAX, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
  if (length >= PATH_MAX) return write_error(folder, ENAMETOOLONG, err);
  List list = {ledger->folder, length, -1, NULL, NULL};
  list.file = open(place_of(&list, LIST_NAME).text, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (list.file < 0) return list_error(&list, errno, err);
  if (mode != LEDGER_JOIN && lock_byte(list.file, F_OFD_SETLK, F_WRLCK, BYTE_RUNNING) == EAGAIN) {
    close(list.file);
    return error_set(err, STATUS_INPUT, "another run is writing to %s; wait for it, or choose another --out",
                     folder);
  }
  ledger->is_open = true;
  ledger->mode = mode;
  ledger->file = list.file;
  const Status status = begin_run(&list, mode, err);
  lock_byte(list.file, F_OFD_SETLK, F_UNLCK, BYTE_EDITING);
  free(list.text);
  return status;
}

static void end_run(const List *list, Messages *messages) {
  const char *unused = find_replacement(list);
  if (unused && strstr(list->text, "\nfile ") &&
      ftruncate(list->file, unused - strlen("replace\n") - list->text) == 0)
    return; /* the run wrote nothing, so the folder is as it was */
  for (const char *line = list->text; !unused && (line = strstr(line, "\nkept ")); line++)
    messages_add(messages, MESSAGE_FILE_RENAMED, place_of(list, line + strlen("\nkept ")).text);
  if (strstr(list->text, "\nfile ")) return;
  remove_above(list, list->text + strlen(list->text));
  unlink(place_of(list, LIST_NAME).text);
}

void ledger_close(Ledger *ledger, Messages *messages) {
  if (!ledger->is_open) return;
  List list = {ledger->folder, (int)strlen(ledger->folder), ledger->file, NULL, NULL};
  if (ledger->mode != LEDGER_JOIN && load(&list, &(Error){""}) == STATUS_OK) end_run(&list, messages);
  free(list.text);
  /* A child of another thread may keep the file open. */
  lock_byte(ledger->file, F_OFD_SETLK, F_UNLCK, BYTE_RUNNING);
  close(ledger->file);
  ledger->is_open = false;
}
