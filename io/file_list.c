/* After its heading, format 2 has these lines:
 *   command NAME, input NAME   the run whose files these are
 *   end WORD                   how that run ended
 *   checkpoint WORD            whose checkpoint.h5 is
 *   file SIZE CRC NAME         a whole file, listed before it is moved into place
 * A later line overrides an earlier one.
 * Format 1 has the same `file`, which also lists the checkpoint; `nest`, in a batch's list alone; `part NAME`
 * for a temporary file; and lines that are of no further use. */
#include "io/file_list.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "io/folders.h"
#include "io/paths.h"

enum { FORMAT = 2, LIST_BYTE_LIMIT = 64 << 20, SIGNED_BYTES = 1 << 20, SIGNATURE_LENGTH = 16 + 1 + 8 + 1 };

static const char *const ENDS[] = {"failed", "unfinished", "unconverged", "answered", NULL};
static const char *const SAVERS[] = {"none", "run", "rerun", NULL};

FileList file_list_empty(void) {
  return (FileList){.end = RUN_UNFINISHED,
                    .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void file_list_release(FileList *list) {
  g_clear_pointer(&list->files, g_hash_table_unref);
}

/* The checksum covers the whole of anything that a person would edit, and unlike a date it survives copying.
 */
char *file_entry(const char *folder, const char *name) {
  g_autofree char *path = path_in(folder, name);
  struct stat facts;
  const int file = lstat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return NULL;
  unsigned char block[1 << 14];
  uLong crc = 0;
  ssize_t got = 0;
  for (ssize_t done = 0; done < SIGNED_BYTES && (got = read(file, block, sizeof block)) > 0; done += got)
    crc = crc32(crc, block, (uInt)got);
  close(file);
  return g_strdup_printf("%016jx %08lx %s", (uintmax_t)facts.st_size, crc, name);
}

const char *file_entry_name(const char *entry) {
  return entry + SIGNATURE_LENGTH;
}

bool file_is_foreign(const char *folder, const FileList *list, const char *name) {
  g_autofree char *entry = file_entry(folder, name);
  return entry ? !g_hash_table_contains(list->files, entry) : exists_in(folder, name);
}

static int index_of(const char *const *words, const char *word, int otherwise) {
  for (int i = 0; words[i]; i++)
    if (strcmp(words[i], word) == 0) return i;
  return otherwise;
}

static void read_line(const char *folder, char *key, FileList *list) {
  char *value = strchrnul(key, ' ');
  if (*value) *value++ = '\0';
  if (g_str_equal(key, "command")) g_strlcpy(list->run.command, value, sizeof list->run.command);
  if (g_str_equal(key, "nest")) g_strlcpy(list->run.command, "batch", sizeof list->run.command);
  if (g_str_equal(key, "input")) g_strlcpy(list->run.input, value, sizeof list->run.input);
  if (g_str_equal(key, "end")) list->end = (RunEnd)index_of(ENDS, value, RUN_ANSWERED);
  if (g_str_equal(key, "checkpoint")) list->checkpoint = (SavedBy)index_of(SAVERS, value, SAVED_BY_NONE);
  if (strstr(value, "..")) return; /* no list reaches outside its folder */
  if (g_str_equal(key, "part") && has_extension(value, ".part")) {
    g_autofree char *path = path_in(folder, value);
    tree_delete(path);
  }
  if (!g_str_equal(key, "file") || strlen(value) <= SIGNATURE_LENGTH) return;
  if (g_str_equal(file_entry_name(value), CHECKPOINT_NAME)) list->checkpoint = SAVED_BY_RUN;
  else g_hash_table_add(list->files, g_strdup(value));
}

Status file_list_read(const char *folder, FileList *list, Error *err) {
  g_autofree char *path = path_in(folder, FILE_LIST_NAME), *text = NULL;
  struct stat facts;
  if (lstat(path, &facts) != 0) return errno == ENOENT ? STATUS_OK : read_error(path, errno, err);
  if (facts.st_size == 0) return STATUS_OK;
  const bool is_plain = S_ISREG(facts.st_mode) && facts.st_size <= LIST_BYTE_LIMIT;
  if (is_plain && !g_file_get_contents(path, &text, NULL, NULL)) return read_error(path, errno, err);
  if (text && g_str_has_prefix(text, "permea-files 1\n")) list->format = 1;
  else if (text && g_str_has_prefix(text, "permea-files 2\n")) list->format = FORMAT;
  else
    return error_set(err, STATUS_INPUT,
                     "%s is damaged or from a newer permea; delete it, or choose another --out", path);
  /* A last line with no end was cut short. */
  for (char *line = text, *end = NULL; (end = strchr(line, '\n')); line = end + 1) {
    *end = '\0';
    read_line(folder, line, list);
  }
  return STATUS_OK;
}

static gboolean is_missing(void *entry, void *unused, void *folder) {
  (void)unused;
  const char *name = file_entry_name(entry);
  if (exists_in(folder, name)) return false;
  g_autofree char *path = path_in(folder, name), *parent = g_path_get_dirname(path);
  if (strchr(name, '/')) rmdir(parent);
  return true;
}

void file_list_forget_missing(const char *folder, FileList *list) {
  g_hash_table_foreach_remove(list->files, is_missing, (void *)folder);
  if (!exists_in(folder, CHECKPOINT_NAME)) list->checkpoint = SAVED_BY_NONE;
  if (!exists_in(folder, RESULT_NAME)) list->end = RUN_UNFINISHED;
}

/* Writes the list's facts and these entries: as a new file, or at the end of the old. */
static bool print_list(const char *path, bool appends, const FileList *list, GHashTable *entries) {
  FILE *file = fopen(path, appends ? "ae" : "we");
  if (!file) return false;
  if (!appends) fprintf(file, "permea-files %d\n", FORMAT);
  if (!appends || list->end != RUN_UNFINISHED)
    fprintf(file, "command %s\ninput %s\nend %s\ncheckpoint %s\n", list->run.command, list->run.input,
            ENDS[list->end], SAVERS[list->checkpoint]);
  g_autoptr(GList) all = g_hash_table_get_keys(entries);
  for (const GList *item = all; item; item = item->next) fprintf(file, "file %s\n", (const char *)item->data);
  const bool written = !ferror(file);
  return fclose(file) == 0 && written;
}

Status file_list_write(const char *folder, FileList *list, Error *err) {
  g_autofree char *path = path_in(folder, FILE_LIST_NAME), *temporary = g_strconcat(path, ".part", NULL);
  list->can_append = print_list(temporary, false, list, list->files) && rename(temporary, path) == 0;
  const Status status = list->can_append ? STATUS_OK : write_error(path, errno, err);
  unlink(temporary);
  return status;
}

Status file_list_extend(const char *folder, FileList *list, GHashTable *entries, Error *err) {
  g_autofree char *path = path_in(folder, FILE_LIST_NAME);
  g_autoptr(GList) all = g_hash_table_get_keys(entries);
  for (const GList *item = all; item; item = item->next) g_hash_table_add(list->files, g_strdup(item->data));
  return list->can_append && print_list(path, true, list, entries) ? STATUS_OK
                                                                   : file_list_write(folder, list, err);
}
