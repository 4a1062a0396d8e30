/* A run's hold on its --out folder. Files are written in a hidden work folder there, and then moved into
 * place and listed (io/file_list.h): each as soon as it is whole or, in a rerun, all together at the end, so
 * that the earlier results stay until then. Only the first rank lists, moves or removes anything, so the
 * ranks need no locks. */
#pragma once

#include "base/messages.h"
#include "io/file_list.h"

/* Zero-initialise before use. It must stay where it is. */
typedef struct OutFolder {
  char *folder, *work;
  bool leads;
  bool is_rerun; /* the list is of an earlier run */
  int lock;      /* a descriptor, if it leads */
  RunName run;
  FileList list;
  struct OutFolder *outer; /* the one that this thread had begun before: a batch's */
} OutFolder;

/* Creates the folder if it is missing, and reads its list. Refuses one in which another run is writing. The
 * caller calls out_folder_close, after a failure too. */
Status out_folder_open(OutFolder *out_folder, const char *folder, Messages *messages, Error *err);
void out_folder_close(OutFolder *out_folder);

static inline bool out_folder_holds_run(const OutFolder *out_folder) {
  return g_hash_table_size(out_folder->list.files) > 0 || out_folder->list.checkpoint != SAVED_BY_NONE;
}

/* From here on, what this thread writes in the folder through io/atomic_file.h is this run's. One that
 * `resumes` adds to the files of the run that saved the checkpoint. The other ranks join once the first has
 * begun. */
Status out_folder_begin(OutFolder *out_folder, const RunName *run, bool resumes, Error *err);
void out_folder_join(OutFolder *out_folder, const char *folder, bool is_rerun);

/* Moves the files that wait into place. A rerun does so only if it ended no worse than the earlier run, whose
 * files then go. Only a run with an answer renames foreign files that are in its way. */
Status out_folder_commit(OutFolder *out_folder, RunEnd end, Messages *messages, Error *err);

/* Whether files still wait in `work`. */
bool out_folder_has_waiting(const OutFolder *out_folder);

/* Removes all that permea wrote in a folder, and that too if it is then empty, unless a run is writing there.
 */
void out_folder_clear(const char *folder);

/* For io/atomic_file.c. The first gives the place in which to write what belongs at `path`, for g_free;
 * outside the run's folder that is `path`. The second takes a whole file on from there. */
char *out_folder_place(const char *path);
Status out_folder_admit(const char *temporary, const char *path, Error *err);
