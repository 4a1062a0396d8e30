/* Finds the series of numbered slices in a folder, and puts it in order. */
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/paths.h"
#include "io/volume/source.h"

#define DIGITS "0123456789"

typedef struct {
  const char *name;
  char pattern[NAME_MAX + 1]; /* the name in lower case without its extension, with '/' for each number */
  int64_t number;
} Entry;

/* Hidden files include the "._name.tif" that macOS leaves beside each slice. */
static int is_tiff(const struct dirent *entry) {
  const char *name = entry->d_name;
  return name[0] != '.' && has_tiff_extension(name);
}

static void set_pattern(Entry *entry) {
  char *out = entry->pattern;
  for (const char *c = entry->name, *end = strrchr(c, '.'); c < end;) {
    const size_t digits = strspn(c, DIGITS);
    *out++ = (char)(digits ? '/' : tolower((unsigned char)*c));
    c += digits ? digits : 1;
  }
  *out = '\0';
}

static int by_pattern(const void *a, const void *b) {
  const Entry *left = a, *right = b;
  const int order = strcmp(left->pattern, right->pattern);
  return order ? order : strcmp(left->name, right->name);
}

static int by_number(const void *a, const void *b) {
  const Entry *left = a, *right = b;
  return left->number != right->number ? (left->number > right->number ? 1 : -1) : by_pattern(a, b);
}

/* Sorts a series by the number in place `field` of each name. */
static void sort_by_field(Entry *series, int count, int field) {
  for (int i = 0; i < count; i++) {
    const char *c = series[i].name + strcspn(series[i].name, DIGITS);
    for (int skipped = 0; skipped < field; skipped++) {
      c += strspn(c, DIGITS);
      c += strcspn(c, DIGITS);
    }
    series[i].number = strtoll(c, NULL, 10);
  }
  qsort(series, (size_t)count, sizeof *series, by_number);
}

/* The slice number is the one that most often rises by 1: names also hold dates, bit depths and voltages. */
static Status order_series(Entry *series, int count, const char *folder, Error *err) {
  int fields = 0, best = 0;
  int64_t best_score = -1;
  for (const char *c = series->pattern; *c; c++) fields += *c == '/';
  for (int field = 0; field < fields; field++) {
    sort_by_field(series, count, field);
    int64_t score = 0;
    for (int i = 1; i < count; i++)
      score += (series[i].number != series[i - 1].number) + (series[i].number - series[i - 1].number == 1);
    if (score < best_score) continue;
    best = field;
    best_score = score;
  }
  sort_by_field(series, count, best);
  for (int i = 1; i < count; i++) {
    const Entry *before = &series[i - 1], *after = &series[i];
    if (after->number == before->number)
      return error_set(err, STATUS_INPUT,
                       "%s has slice %" PRId64 " twice, as %s and %s; move one of them away", folder,
                       after->number, before->name, after->name);
    if (after->number - before->number > 1)
      return error_set(err, STATUS_INPUT,
                       "slice %" PRId64
                       " is missing from %s: %s is followed by %s; restore it, or move the slices on one "
                       "side of the gap elsewhere",
                       before->number + 1, folder, before->name, after->name);
  }
  return STATUS_OK;
}

/* Names that share a pattern are a series. There must be just one; lone files, such as previews, are left. */
static Status choose_series(Volume *volume, Entry *entries, int count, const char *folder, Messages *messages,
                            Error *err) {
  qsort(entries, (size_t)count, sizeof *entries, by_pattern);
  Entry *series = NULL;
  int length = 0;
  for (int begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && strcmp(entries[end].pattern, entries[begin].pattern) == 0) end++;
    if (end - begin < 2 || !strchr(entries[begin].pattern, '/')) continue;
    if (series)
      return error_set(
          err, STATUS_INPUT,
          "%s holds more than one series of slices: %d like %s and %d like %s; move the one that "
          "is wanted to a folder of its own",
          folder, length, series->name, end - begin, entries[begin].name);
    series = &entries[begin];
    length = end - begin;
  }
  if (!series)
    return error_set(err, STATUS_INPUT,
                     "%s holds no series of numbered slices; to read %s, give that file itself", folder,
                     entries->name);
  if (length > SIDE_LIMIT)
    return error_set(err, STATUS_INPUT, "%s has more than %d slices", folder, SIDE_LIMIT);
  if (length < count)
    messages_add(messages, MESSAGE_SLICES_LEFT_OUT, count - length, length,
                 series == entries ? entries[length].name : entries->name);
  TRY(order_series(series, length, folder, err));
  for (int i = 0; i < length; i++) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
             series[i].name);
    TRY(volume_add_file(volume, path, err));
  }
  volume->info.size[2] = length;
  return tiff_describe_slices(volume, messages, err);
}

static Status open_listed(Volume *volume, struct dirent **names, int count, const char *folder,
                          Messages *messages, Error *err) {
  if (count == 0)
    return error_set(err, STATUS_INPUT,
                     "%s holds no .tif or .tiff files; give the folder of the slices, or a volume's file",
                     folder);
  Entry *entries = calloc((size_t)count, sizeof *entries);
  if (!entries) return error_memory(err, "the list of slices");
  for (int i = 0; i < count; i++) {
    entries[i].name = names[i]->d_name;
    set_pattern(&entries[i]);
  }
  const Status status = choose_series(volume, entries, count, folder, messages, err);
  free(entries);
  return status;
}

Status tiff_folder_open(Volume *volume, const char *path, Messages *messages, Error *err) {
  struct dirent **names = NULL;
  const int count = scandir(path, &names, is_tiff, NULL);
  if (count < 0) return read_error(path, errno, err);
  const Status status = open_listed(volume, names, count, path, messages, err);
  for (int i = 0; i < count; i++) free(names[i]);
  free(names);
  return status;
}
