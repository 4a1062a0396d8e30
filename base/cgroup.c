#include "base/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/kernel_file.h"

static bool lists(const char *list, const char *name) {
  const size_t length = strlen(name);
  for (const char *at = list; (at = strstr(at, name)); at++)
    if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0')) return true;
  return false;
}

typedef struct {
  bool version_1;
  char path[1024]; /* within its hierarchy */
} Group;

/* A controller that has a hierarchy of version 1 takes no part in that of version 2. */
static Group find_group(const char *root, const char *controller) {
  Group group = {false, ""};
  FILE *file = kernel_file_open(root, "proc/self/cgroup");
  if (!file) return group;
  char line[sizeof group.path + 256], controllers[256], path[sizeof group.path];
  while (!group.version_1 && fgets(line, sizeof line, file)) {
    group.version_1 =
        sscanf(line, "%*[0-9]:%255[^:]:%1023[^\n]", controllers, path) == 2 && lists(controllers, controller);
    if (group.version_1) memcpy(group.path, path, sizeof path);
    else (void)sscanf(line, "0::%1023[^\n]", group.path);
  }
  fclose(file);
  return group;
}

/* Finds the group's folder. Returns the length of the part that is the mount point, or 0 if there is none. A
 * container may have only its own part of the hierarchy mounted. */
static size_t find_folder(const char *root, const char *controller, char folder[PATH_MAX]) {
  const Group group = find_group(root, controller);
  FILE *file = *group.path ? kernel_file_open(root, "proc/self/mountinfo") : NULL;
  if (!file) return 0;
  char line[4096], part[1024], point[1024], type[16], options[256];
  size_t length = 0;
  while (fgets(line, sizeof line, file)) {
    const char *tail = strstr(line, " - ");
    if (!tail || sscanf(tail, " - %15s %*s %255s", type, options) != 2 ||
        strcmp(type, group.version_1 ? "cgroup" : "cgroup2") != 0 ||
        (group.version_1 && !lists(options, controller)) ||
        sscanf(line, "%*s %*s %*s %1023s %1023s", part, point) != 2)
      continue;
    const size_t hidden = strcmp(part, "/") == 0 ? 0 : strlen(part);
    const bool holds = strncmp(group.path, part, hidden) == 0 && strchr("/", group.path[hidden]);
    if (holds || length == 0) {
      snprintf(folder, PATH_MAX, "%s%s%s", root, point, holds ? group.path + hidden : "");
      length = strlen(root) + strlen(point);
    }
  }
  fclose(file);
  return length;
}

static double tightest(const char *root, const char *controller, double (*limit_in)(const char *folder)) {
  char folder[PATH_MAX];
  const size_t top = find_folder(root, controller, folder);
  double limit = INFINITY;
  for (char *end = top > 0 ? folder + strlen(folder) : NULL; end; end = strrchr(folder + top, '/')) {
    *end = '\0';
    limit = fmin(limit, limit_in(folder));
  }
  return limit;
}

/* Some sandboxes give a limit and no statistics. */
static double held_bytes(const char *folder, const char *own, const char *shared) {
  return fmax(kernel_file_number(folder, "memory.stat", own, 0) +
                  kernel_file_number(folder, "memory.stat", shared, 0),
              1024 * kernel_file_number("/proc/self", "status", "VmRSS:", 0));
}

/* A folder has the files of one version. For no limit, version 2 writes "max" and version 1 nearly 2^63. */
static double free_bytes_in(const char *folder) {
  double limit = kernel_file_number(folder, "memory.max", "", INFINITY);
  if (isfinite(limit)) return limit - held_bytes(folder, "anon ", "shmem ");
  limit = kernel_file_number(folder, "memory.limit_in_bytes", "", INFINITY);
  return limit < 0x1p62 ? limit - held_bytes(folder, "total_rss ", "total_shmem ") : INFINITY;
}

/* For no limit, version 2 writes "max" and version 1 writes -1. */
static double processors_in(const char *folder) {
  double quota = kernel_file_number(folder, "cpu.cfs_quota_us", "", 0),
         period = kernel_file_number(folder, "cpu.cfs_period_us", "", 0);
  FILE *file = kernel_file_open(folder, "cpu.max");
  if (file) {
    char line[64] = "", *rest = line;
    if (fgets(line, sizeof line, file)) quota = strtod(line, &rest);
    period = strtod(rest, NULL);
    fclose(file);
  }
  return quota > 0 && period > 0 ? quota / period : INFINITY;
}

double cgroup_free_bytes(const char *root) {
  return tightest(root, "memory", free_bytes_in);
}

double cgroup_processors(const char *root) {
  return tightest(root, "cpu", processors_in);
}
