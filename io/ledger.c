#include "io/ledger.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "io/folders.h"
#include "io/paths.h"

/* There are two, because the folder's own run may be resumed while a rerun's files lie there. */
#define WORK_NAME ".permea-work"
#define RERUN_NAME ".permea-rerun"

static _Thread_local Ledger *current;

static void delete_in(const char *folder, const char *name) {
  g_autofree char *path = path_in(folder, name);
  tree_delete(path);
}

static void choose_work(Ledger *ledger, bool is_rerun) {
  g_free(ledger->work);
  ledger->work = path_in(ledger->folder, is_rerun ? RERUN_NAME : WORK_NAME);
  ledger->is_rerun = is_rerun;
}

static void drop_checkpoint(Ledger *ledger, SavedBy whose) {
  if (ledger->list.checkpoint != whose) return;
  delete_in(ledger->folder, CHECKPOINT_NAME);
  ledger->list.checkpoint = SAVED_BY_NONE;
}

/* Files come in this order and go in the reverse, so that none is without those that it names. */
static int arrival_order(const void *a, const void *b) {
  return (g_str_has_suffix(a, RESULT_NAME) - !!strchr(a, '/')) -
         (g_str_has_suffix(b, RESULT_NAME) - !!strchr(b, '/'));
}

static void remove_results(Ledger *ledger) {
  g_autoptr(GList) entries = g_list_sort(g_hash_table_get_keys(ledger->list.files), arrival_order);
  for (const GList *item = g_list_last(entries); item; item = item->prev) {
    const char *name = file_entry_name(item->data);
    g_autofree char *path = path_in(ledger->folder, name), *parent = g_path_get_dirname(path);
    if (!file_is_foreign(ledger->folder, &ledger->list, name)) unlink(path);
    if (strchr(name, '/')) rmdir(parent);
  }
  g_hash_table_remove_all(ledger->list.files);
  drop_checkpoint(ledger, SAVED_BY_RUN);
  delete_in(ledger->folder, WORK_NAME);
  delete_in(ledger->folder, FILE_LIST_NAME);
}

/* Moves those of the entries' files that still wait. A foreign file in the way is renamed. */
static Status move_in(Ledger *ledger, GHashTable *entries, Messages *messages, Error *err) {
  g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(entries), arrival_order);
  for (const GList *item = sorted; item; item = item->next) {
    const char *name = file_entry_name(item->data);
    if (!exists_in(ledger->work, name)) continue;
    g_autofree char *from = path_in(ledger->work, name), *path = path_in(ledger->folder, name),
                    *parent = g_path_get_dirname(path);
    TRY(folder_make(parent, err));
    if (file_is_foreign(ledger->folder, &ledger->list, name)) {
      g_autofree char *kept = path_to_keep(path);
      TRY(file_move(path, kept, err));
      messages_add(messages, MESSAGE_FILE_RENAMED, kept);
    }
    TRY(file_move(from, path, err));
  }
  return STATUS_OK;
}

/* A rerun's list in its work folder decides that it replaces the earlier run. Each step can be repeated, so
 * the next run finishes what a kill cuts short. */
static Status replace_results(Ledger *ledger, Messages *messages, Error *err) {
  g_autofree char *from = path_in(ledger->work, FILE_LIST_NAME),
                  *to = path_in(ledger->folder, FILE_LIST_NAME);
  remove_results(ledger);
  TRY(file_list_read(ledger->work, &ledger->list, err));
  TRY(move_in(ledger, ledger->list.files, messages, err));
  TRY(file_move(from, to, err));
  tree_delete(ledger->work);
  choose_work(ledger, false);
  return STATUS_OK;
}

Status ledger_open(Ledger *ledger, const char *folder, Messages *messages, Error *err) {
  *ledger = (Ledger){.folder = g_strdup(folder), .list = file_list_empty()};
  TRY(folder_make(folder, err));
  TRY(folder_lock(folder, &ledger->lock, err));
  ledger->leads = true;
  TRY(file_list_read(folder, &ledger->list, err));
  if (exists_in(folder, RERUN_NAME "/" FILE_LIST_NAME)) {
    choose_work(ledger, true);
    TRY(replace_results(ledger, messages, err));
  }
  file_list_forget_missing(folder, &ledger->list);
  return STATUS_OK;
}

void ledger_join(Ledger *ledger, const char *folder, bool is_rerun) {
  if (!ledger->folder) ledger->folder = g_strdup(folder);
  choose_work(ledger, is_rerun);
  ledger->outer = current;
  current = ledger;
}

Status ledger_begin(Ledger *ledger, const RunName *run, bool resumes, Error *err) {
  FileList *list = &ledger->list;
  ledger->run = *run;
  if (!resumes) drop_checkpoint(ledger, SAVED_BY_RERUN);
  if (resumes && list->checkpoint == SAVED_BY_NONE) list->checkpoint = SAVED_BY_RUN;
  ledger_join(ledger, ledger->folder,
              resumes ? list->checkpoint == SAVED_BY_RERUN : ledger_holds_run(ledger));
  if (list->checkpoint != SAVED_BY_RERUN) delete_in(ledger->folder, RERUN_NAME);
  (resumes ? tree_tidy : tree_delete)(ledger->work);
  delete_in(ledger->work, RESULT_NAME); /* that of a run which is now resumed */
  TRY(folder_make(ledger->work, err));
  if (ledger_holds_run(ledger)) return STATUS_OK; /* a refusal may yet leave the list as it is */
  list->run = *run;
  return file_list_write(ledger->folder, list, err);
}

/* Adds to `entries` the whole files in the work folder. Those with a foreign file in their way are left out
 * and set *is_blocked, unless that is NULL. */
static Status find_waiting(const Ledger *ledger, GHashTable *entries, bool *is_blocked, Error *err) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  TRY(folder_list(ledger->work, "", names, err));
  for (guint i = 0; i < names->len; i++) {
    const char *name = names->pdata[i];
    if (strstr(name, ".part")) continue;
    if (is_blocked && file_is_foreign(ledger->folder, &ledger->list, name)) {
      *is_blocked = true;
      continue;
    }
    char *entry = file_entry(ledger->work, name);
    if (!entry) return read_error(ledger->work, errno, err);
    g_hash_table_add(entries, entry);
  }
  return STATUS_OK;
}

Status ledger_commit(Ledger *ledger, RunEnd end, Messages *messages, Error *err) {
  FileList *list = &ledger->list;
  if (!ledger->leads || !ledger->work || (ledger->is_rerun && end < list->end)) return STATUS_OK;
  g_auto(FileList) next = file_list_empty();
  bool is_blocked = false;
  TRY(find_waiting(ledger, next.files, end == RUN_ANSWERED ? NULL : &is_blocked, err));
  if (!ledger->is_rerun) {
    list->run = ledger->run;
    list->end = MAX(end, list->end);
    TRY(file_list_extend(ledger->folder, list, next.files, err));
    return move_in(ledger, next.files, messages, err);
  }
  if (is_blocked) return STATUS_OK;
  next.run = ledger->run;
  next.end = end;
  next.checkpoint = list->checkpoint == SAVED_BY_RERUN ? SAVED_BY_RUN : SAVED_BY_NONE;
  folder_flush(ledger->work);
  TRY(file_list_write(ledger->work, &next, err));
  TRY(replace_results(ledger, messages, err));
  folder_make(ledger->work, &(Error){""}); /* for a batch, which goes on, and fails then if there is none */
  return STATUS_OK;
}

/* NULL for a path outside the folder. */
static const char *name_of(const char *path) {
  if (!current || !g_str_has_prefix(path, current->folder)) return NULL;
  const char *name = path + strlen(current->folder);
  return *name == '/' || name[-1] == '/' ? name + strspn(name, "/") : NULL;
}

char *ledger_place(const char *path) {
  return name_of(path) ? path_in(current->work, name_of(path)) : g_strdup(path);
}

/* A checkpoint never waits, so --resume always finds it in the same place. */
static Status admit_checkpoint(Ledger *ledger, const char *temporary, const char *path, Error *err) {
  if (ledger->is_rerun) drop_checkpoint(ledger, SAVED_BY_RUN);
  ledger->list.checkpoint = ledger->is_rerun ? SAVED_BY_RERUN : SAVED_BY_RUN;
  TRY(file_list_write(ledger->folder, &ledger->list, err));
  return file_move(temporary, path, err);
}

Status ledger_admit(const char *temporary, const char *path, Error *err) {
  const char *name = name_of(path);
  if (name && g_str_equal(name, CHECKPOINT_NAME)) return admit_checkpoint(current, temporary, path, err);
  g_autofree char *place = ledger_place(path);
  if (rename(temporary, place) != 0) return write_error(path, errno, err);
  /* The pieces in flow_x/ go with their index, flow_x.pvti, which is written when every rank has done. The
   * result and what follows it wait for the end of the run. */
  if (!name || current->is_rerun || strchr(name, '/') || exists_in(current->work, RESULT_NAME))
    return STATUS_OK;
  TRY(ledger_commit(current, RUN_UNFINISHED, NULL, err));
  g_autofree char *pieces =
      has_extension(place, ".pvti") ? g_strndup(place, strlen(place) - strlen(".pvti")) : NULL;
  if (pieces) rmdir(pieces);
  return STATUS_OK;
}

bool ledger_has_waiting(const Ledger *ledger) {
  g_auto(FileList) waiting = file_list_empty();
  return ledger->leads && ledger->work &&
         find_waiting(ledger, waiting.files, NULL, &(Error){""}) == STATUS_OK &&
         g_hash_table_size(waiting.files) > 0;
}

void ledger_close(Ledger *ledger) {
  if (current == ledger) current = ledger->outer;
  if (ledger->leads && ledger->work) {
    tree_tidy(ledger->work);
    if (!ledger_holds_run(ledger)) delete_in(ledger->folder, FILE_LIST_NAME);
  }
  if (ledger->leads) folder_unlock(ledger->folder, ledger->lock);
  file_list_release(&ledger->list);
  g_free(ledger->folder);
  g_free(ledger->work);
  *ledger = (Ledger){.leads = false};
}

void ledger_clear(const char *folder) {
  if (!exists_in(folder, FILE_LIST_NAME)) return;
  Ledger ledger;
  if (ledger_open(&ledger, folder, NULL, &(Error){""}) == STATUS_OK) {
    drop_checkpoint(&ledger, SAVED_BY_RERUN);
    delete_in(folder, RERUN_NAME);
    remove_results(&ledger);
  }
  ledger_close(&ledger);
  rmdir(folder);
}
