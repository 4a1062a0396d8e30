#include "tests/support/check.h"

#include <ftw.h>
#include <stdio.h>

Error test_error;

static Path join_path(const char *folder, const char *name) {
  Path path;
  assert_true(snprintf(path.text, sizeof path.text, "%s/%s", folder, name) < PATH_MAX);
  return path;
}

Path shared_path(const char *relative) {
  const char *root = getenv("PERMEA_TEST_DATA");
  if (!root || !*root) {
    print_message("PERMEA_TEST_DATA is not set\n");
    skip();
  }
  return join_path(root, relative);
}

static char scratch[] = "/tmp/permea-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static void remove_scratch(void) {
  nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

Path scratch_path(const char *name) {
  if (strstr(scratch, "XXXXXX")) {
    assert_non_null(mkdtemp(scratch));
    atexit(remove_scratch);
  }
  return join_path(scratch, name);
}

Path scratch_file(const char *name, const void *bytes, size_t count) {
  const Path path = scratch_path(name);
  FILE *file = fopen(path.text, "wb");
  CHECK_THAT(file, "cannot create %s", path.text);
  assert_int_equal(fwrite(bytes, 1, count, file), count);
  assert_int_equal(fclose(file), 0);
  return path;
}
