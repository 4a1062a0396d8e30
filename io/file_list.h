/* The file .permea-files, which says whose results an --out folder holds, and which files those are. */
#pragma once

#include <glib.h>
#include <limits.h>
#include <stdbool.h>

#include "base/error.h"

#define FILE_LIST_NAME ".permea-files"
#define CHECKPOINT_NAME "checkpoint.h5"
#define RESULT_NAME "result.json"

/* From worst to best. A run that was killed, or is still going, is unfinished. */
typedef enum { RUN_FAILED, RUN_UNFINISHED, RUN_UNCONVERGED, RUN_ANSWERED } RunEnd;

typedef enum { SAVED_BY_NONE, SAVED_BY_RUN, SAVED_BY_RERUN } SavedBy;

/* Either is empty if it is not known. */
typedef struct {
  char command[32], input[NAME_MAX + 1];
} RunName;

/* An entry is the text "SIZE CRC NAME", and `files` is a set of those. A file that is written again has an
 * entry for each version. */
typedef struct {
  RunName run;
  RunEnd end;
  SavedBy checkpoint;
  GHashTable *files;
  int format;      /* that it was read from; 0 if there was no list */
  bool can_append; /* it has been written since */
} FileList;

FileList file_list_empty(void);
void file_list_release(FileList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileList, file_list_release)

/* Fills an empty list. Temporary files that one of format 1 names are removed. */
Status file_list_read(const char *folder, FileList *list, Error *err);

/* Drops the files that are gone, and removes a folder of pieces that is left empty. */
void file_list_forget_missing(const char *folder, FileList *list);

/* Both save the list. The second first adds a set of entries, and takes no longer for a longer list. */
Status file_list_write(const char *folder, FileList *list, Error *err);
Status file_list_extend(const char *folder, FileList *list, GHashTable *entries, Error *err);

/* The entry of the plain file `name` in `folder`, for g_free; NULL if there is none. */
char *file_entry(const char *folder, const char *name);
const char *file_entry_name(const char *entry);

/* Whether the folder has something of this name that the list lacks, or that has been edited. */
bool file_is_foreign(const char *folder, const FileList *list, const char *name);
