#include "base/kernel_file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

FILE *kernel_file_open(const char *folder, const char *name) {
  char path[PATH_MAX];
  return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

double kernel_file_number(const char *folder, const char *name, const char *key, double absent) {
  FILE *file = kernel_file_open(folder, name);
  if (!file) return absent;
  double value = absent;
  char line[256];
  while (fgets(line, sizeof line, file)) {
    if (strncmp(line, key, strlen(key)) != 0) continue;
    char *end = NULL;
    const double number = strtod(line + strlen(key), &end);
    if (end != line + strlen(key)) value = number;
    break;
  }
  fclose(file);
  return value;
}
