/* The list of the files that permea wrote in a folder, kept there as .permea-files. With it a run replaces
 * all of an earlier run's files, and no others. io/staged.h keeps it up to date for every file in or below a
 * folder that the process has open here. */
#ifndef PERMEA_IO_LEDGER_H
#define PERMEA_IO_LEDGER_H

#include <limits.h>
#include <stdbool.h>

#include "src/base/error.h"
#include "src/base/messages.h"

typedef enum {
  LEDGER_REPLACE, /* a new run: the earlier files go when its first file is whole, and so survive bad input */
  LEDGER_CONTINUE, /* more of the earlier run, whose files stay */
  LEDGER_JOIN,     /* another process of a run that one of those begins */
} LedgerMode;

/* Zero-initialise before use. */
typedef struct {
  bool is_open;
  LedgerMode mode;
  int file;
  char folder[PATH_MAX]; /* with a final slash */
} Ledger;

/* Creates the folder if it is missing. Refuses one in which another run is writing. The caller calls
 * ledger_close, after a failure too. */
Status ledger_open(Ledger *ledger, const char *folder, LedgerMode mode, Error *err);

/* Tells of the files that had to be renamed. */
void ledger_close(Ledger *ledger, Messages *messages);

/* Says that the runs in the subfolders of `folder`, which lies in an open one, belong to this run. They go
 * when it is replaced, unless the new run says the same. */
Status ledger_nest(const char *folder, Error *err);

/* For io/staged.c, and of no effect outside an open folder. The first lists a temporary file or folder that
 * is about to be made, so that it is removed after a kill. The second lists a whole one that is about to
 * become `path`, and renames a file there that is not ours, or has been edited. */
Status ledger_expect(const char *temporary, Error *err);
Status ledger_admit(const char *temporary, const char *path, Error *err);

#endif
