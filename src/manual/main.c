/* A tool of the build: permea_manual MAN_PAGE BASH_COMPLETION writes those two files. */

#include "io/atomic_file.h"
#include "src/manual/manual.h"

static Status save(const char *path, void (*print)(FILE *file), Error *err) {
  AtomicFile atomic;
  FILE *file = NULL;
  TRY(atomic_file_open(&atomic, path, &file, err));
  print(file);
  return atomic_file_close(&atomic, file, STATUS_OK, err);
}

int main(int argc, char **argv) {
  Error err = {"name the man page and the completion script"};
  Status status = argc == 3 ? save(argv[1], manual_print_page, &err) : STATUS_INPUT;
  if (status == STATUS_OK) status = save(argv[2], manual_print_completion, &err);
  if (status != STATUS_OK) fprintf(stderr, "permea_manual: %s\n", err.message);
  return (int)status;
}
