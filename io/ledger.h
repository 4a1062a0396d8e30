/* A run's hold on its --out folder. Files are written in a hidden work folder there, and then moved into
 * place and listed (io/file_list.h): each as soon as it is whole or, in a rerun, all together at the end, so
 * that the earlier results stay until then. Only the first rank lists, moves or removes anything, so the
 * ranks need no locks. */
#ifndef PERMEA_IO_LEDGER_H
#define PERMEA_IO_LEDGER_H

#include "io/file_list.h"
#include "src/base/messages.h"

/* Zero-initialise before use. It must stay where it is. */
typedef struct Ledger {
  char *folder, *work;
  bool leads;
  bool is_rerun; /* the list is of an earlier run */
  int lock;      /* a descriptor, if it leads */
  RunName run;
  FileList list;
  struct Ledger *outer; /* the one that this thread had begun before: a batch's */
} Ledger;

/* Creates the folder if it is missing, and reads its list. Refuses one in which another run is writing. The
 * caller calls ledger_close, after a failure too. */
Status ledger_open(Ledger *ledger, const char *folder, Messages *messages, Error *err);
void ledger_close(Ledger *ledger);

static inline bool ledger_holds_run(const Ledger *ledger) {
  return g_hash_table_size(ledger->list.files) > 0 || ledger->list.checkpoint != SAVED_BY_NONE;
}

/* From here on, what this thread writes in the folder through io/staged.h is this run's. One that `resumes`
 * adds to the files of the run that saved the checkpoint. The other ranks join once the first has begun. */
Status ledger_begin(Ledger *ledger, const RunName *run, bool resumes, Error *err);
void ledger_join(Ledger *ledger, const char *folder, bool is_rerun);

/* Moves the files that wait into place. A rerun does so only if it ended no worse than the earlier run, whose
 * files then go. Only a run with an answer renames foreign files that are in its way. */
Status ledger_commit(Ledger *ledger, RunEnd end, Messages *messages, Error *err);

/* Whether files still wait in `work`. */
bool ledger_has_waiting(const Ledger *ledger);

/* Removes all that permea wrote in a folder, and that too if it is then empty, unless a run is writing there.
 */
void ledger_clear(const char *folder);

/* For io/staged.c. The first gives the place in which to write what belongs at `path`, for g_free; outside
 * the run's folder that is `path`. The second takes a whole file on from there. */
char *ledger_place(const char *path);
Status ledger_admit(const char *temporary, const char *path, Error *err);

#endif
