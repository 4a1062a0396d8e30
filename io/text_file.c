#include "io/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/paths.h"

Status file_read_start(const char *path, char *bytes, size_t capacity, size_t *length, Error *err) {
  FILE *file = fopen(path, "rb");
  if (!file) return read_error(path, errno, err);
  *length = fread(bytes, 1, capacity, file);
  const int code = ferror(file) ? errno : 0;
  fclose(file);
  return code ? read_error(path, code, err) : STATUS_OK;
}

static void tidy(char *text) {
  static const char *const SWAPS[][2] = {{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\ufeff", ""}};
  enum { SWAP_COUNT = sizeof SWAPS / sizeof *SWAPS };
  char *end = text;
  while (*text) {
    int i = 0;
    while (i < SWAP_COUNT && strncmp(text, SWAPS[i][0], strlen(SWAPS[i][0])) != 0) i++;
    if (i == SWAP_COUNT) *end++ = *text++;
    else end = mempcpy(end, SWAPS[i][1], strlen(SWAPS[i][1])), text += strlen(SWAPS[i][0]);
  }
  *end = '\0';
}

Status text_file_read(const char *path, size_t limit, const char *form, char **text, Error *err) {
  size_t length = 0;
  *text = calloc(limit + 2, 1);
  if (!*text) return error_memory(err, path);
  TRY(file_read_start(path, *text, limit + 1, &length, err));
  if (length > limit)
    return error_set(err, STATUS_INPUT,
                     "%s is over %zu KiB, the limit for such a file; check that it is the right one", path,
                     limit >> 10);
  if (strlen(*text) < length)
    return error_set(err, STATUS_INPUT, "%s is a workbook, binary or UTF-16; save it as %s", path, form);
  tidy(*text);
  return STATUS_OK;
}
