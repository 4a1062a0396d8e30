#include "io/out_folder.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "io/folders.h"
#include "io/paths.h"

/* There are two, because the folder's own run may be resumed while a rerun's files lie there. */
#define WORK_NAME ".permea-work"
#define RERUN_NAME ".permea-rerun"

static _Thread_local OutFolder *current;

static void delete_in(const char *folder, const char *name) {
  g_autofree char *path = path_in(folder, name);
  tree_delete(path);
}

static void choose_work(OutFolder *out_folder, bool is_rerun) {
  g_free(out_folder->work);
  out_folder->work = path_in(out_folder->folder, is_rerun ? RERUN_NAME : WORK_NAME);
  out_folder->is_rerun = is_rerun;
}

static void drop_checkpoint(OutFolder *out_folder, SavedBy whose) {
  if (out_folder->list.checkpoint != whose) return;
  delete_in(out_folder->folder, CHECKPOINT_NAME);
  out_folder->list.checkpoint = SAVED_BY_NONE;
}

/* Files come in this order and go in the reverse, so that none is without those that it names. */
static int arrival_order(const void *a, const void *b) {
  return (g_str_has_suffix(a, RESULT_NAME) - !!strchr(a, '/')) -
         (g_str_has_suffix(b, RESULT_NAME) - !!strchr(b, '/'));
}

static void remove_results(OutFolder *out_folder) {
  g_autoptr(GList) entries = g_list_sort(g_hash_table_get_keys(out_folder->list.files), arrival_order);
  for (const GList *item = g_list_last(entries); item; item = item->prev) {
    const char *name = file_entry_name(item->data);
    g_autofree char *path = path_in(out_folder->folder, name), *parent = g_path_get_dirname(path);
    if (!file_is_foreign(out_folder->folder, &out_folder->list, name)) unlink(path);
    if (strchr(name, '/')) rmdir(parent);
  }
  g_hash_table_remove_all(out_folder->list.files);
  drop_checkpoint(out_folder, SAVED_BY_RUN);
  delete_in(out_folder->folder, WORK_NAME);
  delete_in(out_folder->folder, FILE_LIST_NAME);
}

/* Moves those of the entries' files that still wait. A foreign file in the way is renamed. */
static Status move_in(OutFolder *out_folder, GHashTable *entries, Messages *messages, Error *err) {
  g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(entries), arrival_order);
  for (const GList *item = sorted; item; item = item->next) {
    const char *name = file_entry_name(item->data);
    if (!exists_in(out_folder->work, name)) continue;
    g_autofree char *from = path_in(out_folder->work, name), *path = path_in(out_folder->folder, name),
                    *parent = g_path_get_dirname(path);
    TRY(folder_make(parent, err));
    if (file_is_foreign(out_folder->folder, &out_folder->list, name)) {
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
static Status replace_results(OutFolder *out_folder, Messages *messages, Error *err) {
  g_autofree char *from = path_in(out_folder->work, FILE_LIST_NAME),
                  *to = path_in(out_folder->folder, FILE_LIST_NAME);
  remove_results(out_folder);
  TRY(file_list_read(out_folder->work, &out_folder->list, err));
  TRY(move_in(out_folder, out_folder->list.files, messages, err));
  TRY(file_move(from, to, err));
  tree_delete(out_folder->work);
  choose_work(out_folder, false);
  return STATUS_OK;
}

Status out_folder_open(OutFolder *out_folder, const char *folder, Messages *messages, Error *err) {
  *out_folder = (OutFolder){.folder = g_strdup(folder), .list = file_list_empty()};
  TRY(folder_make(folder, err));
  TRY(folder_lock(folder, &out_folder->lock, err));
  out_folder->leads = true;
  TRY(file_list_read(folder, &out_folder->list, err));
  if (exists_in(folder, RERUN_NAME "/" FILE_LIST_NAME)) {
    choose_work(out_folder, true);
    TRY(replace_results(out_folder, messages, err));
  }
  file_list_forget_missing(folder, &out_folder->list);
  return STATUS_OK;
}

void out_folder_join(OutFolder *out_folder, const char *folder, bool is_rerun) {
  if (!out_folder->folder) out_folder->folder = g_strdup(folder);
  choose_work(out_folder, is_rerun);
  out_folder->outer = current;
  current = out_folder;
}

Status out_folder_begin(OutFolder *out_folder, const RunName *run, bool resumes, Error *err) {
  FileList *list = &out_folder->list;
  out_folder->run = *run;
  if (!resumes) drop_checkpoint(out_folder, SAVED_BY_RERUN);
  if (resumes && list->checkpoint == SAVED_BY_NONE) list->checkpoint = SAVED_BY_RUN;
  out_folder_join(out_folder, out_folder->folder,
                  resumes ? list->checkpoint == SAVED_BY_RERUN : out_folder_holds_run(out_folder));
  if (list->checkpoint != SAVED_BY_RERUN) delete_in(out_folder->folder, RERUN_NAME);
  (resumes ? tree_tidy : tree_delete)(out_folder->work);
  delete_in(out_folder->work, RESULT_NAME); /* that of a run which is now resumed */
  TRY(folder_make(out_folder->work, err));
  if (out_folder_holds_run(out_folder)) return STATUS_OK; /* a refusal may yet leave the list as it is */
  list->run = *run;
  return file_list_write(out_folder->folder, list, err);
}

/* Adds to `entries` the whole files in the work folder. Those with a foreign file in their way are left out
 * and set *is_blocked, unless that is NULL. */
static Status find_waiting(const OutFolder *out_folder, GHashTable *entries, bool *is_blocked, Error *err) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  TRY(folder_list(out_folder->work, "", names, err));
  for (guint i = 0; i < names->len; i++) {
    const char *name = names->pdata[i];
    if (strstr(name, ".part")) continue;
    if (is_blocked && file_is_foreign(out_folder->folder, &out_folder->list, name)) {
      *is_blocked = true;
      continue;
    }
    char *entry = file_entry(out_folder->work, name);
    if (!entry) return read_error(out_folder->work, errno, err);
    g_hash_table_add(entries, entry);
  }
  return STATUS_OK;
}

Status out_folder_commit(OutFolder *out_folder, RunEnd end, Messages *messages, Error *err) {
  FileList *list = &out_folder->list;
  if (!out_folder->leads || !out_folder->work || (out_folder->is_rerun && end < list->end)) return STATUS_OK;
  g_auto(FileList) next = file_list_empty();
  bool is_blocked = false;
  TRY(find_waiting(out_folder, next.files, end == RUN_ANSWERED ? NULL : &is_blocked, err));
  if (!out_folder->is_rerun) {
    list->run = out_folder->run;
    list->end = MAX(end, list->end);
    TRY(file_list_extend(out_folder->folder, list, next.files, err));
    return move_in(out_folder, next.files, messages, err);
  }
  if (is_blocked) return STATUS_OK;
  next.run = out_folder->run;
  next.end = end;
  next.checkpoint = list->checkpoint == SAVED_BY_RERUN ? SAVED_BY_RUN : SAVED_BY_NONE;
  folder_flush(out_folder->work);
  TRY(file_list_write(out_folder->work, &next, err));
  TRY(replace_results(out_folder, messages, err));
  folder_make(out_folder->work,
              &(Error){""}); /* for a batch, which goes on, and fails then if there is none */
  return STATUS_OK;
}

/* NULL for a path outside the folder. */
static const char *name_of(const char *path) {
  if (!current || !g_str_has_prefix(path, current->folder)) return NULL;
  const char *name = path + strlen(current->folder);
  return *name == '/' || name[-1] == '/' ? name + strspn(name, "/") : NULL;
}

char *out_folder_place(const char *path) {
  return name_of(path) ? path_in(current->work, name_of(path)) : g_strdup(path);
}

/* A checkpoint never waits, so --resume always finds it in the same place. */
static Status admit_checkpoint(OutFolder *out_folder, const char *temporary, const char *path, Error *err) {
  if (out_folder->is_rerun) drop_checkpoint(out_folder, SAVED_BY_RUN);
  out_folder->list.checkpoint = out_folder->is_rerun ? SAVED_BY_RERUN : SAVED_BY_RUN;
  TRY(file_list_write(out_folder->folder, &out_folder->list, err));
  return file_move(temporary, path, err);
}

Status out_folder_admit(const char *temporary, const char *path, Error *err) {
  const char *name = name_of(path);
  if (name && g_str_equal(name, CHECKPOINT_NAME)) return admit_checkpoint(current, temporary, path, err);
  g_autofree char *place = out_folder_place(path);
  if (rename(temporary, place) != 0) return write_error(path, errno, err);
  /* The pieces in flow_x/ go with their index, flow_x.pvti, which is written when every rank has done. The
   * result and what follows it wait for the end of the run. */
  if (!name || current->is_rerun || strchr(name, '/') || exists_in(current->work, RESULT_NAME))
    return STATUS_OK;
  TRY(out_folder_commit(current, RUN_UNFINISHED, NULL, err));
  g_autofree char *pieces =
      has_extension(place, ".pvti") ? g_strndup(place, strlen(place) - strlen(".pvti")) : NULL;
  if (pieces) rmdir(pieces);
  return STATUS_OK;
}

bool out_folder_has_waiting(const OutFolder *out_folder) {
  g_auto(FileList) waiting = file_list_empty();
  return out_folder->leads && out_folder->work &&
         find_waiting(out_folder, waiting.files, NULL, &(Error){""}) == STATUS_OK &&
         g_hash_table_size(waiting.files) > 0;
}

void out_folder_close(OutFolder *out_folder) {
  if (current == out_folder) current = out_folder->outer;
  if (out_folder->leads && out_folder->work) {
    tree_tidy(out_folder->work);
    if (!out_folder_holds_run(out_folder)) delete_in(out_folder->folder, FILE_LIST_NAME);
  }
  if (out_folder->leads) folder_unlock(out_folder->folder, out_folder->lock);
  file_list_release(&out_folder->list);
  g_free(out_folder->folder);
  g_free(out_folder->work);
  *out_folder = (OutFolder){.leads = false};
}

void out_folder_clear(const char *folder) {
  if (!exists_in(folder, FILE_LIST_NAME)) return;
  OutFolder out_folder;
  if (out_folder_open(&out_folder, folder, NULL, &(Error){""}) == STATUS_OK) {
    drop_checkpoint(&out_folder, SAVED_BY_RERUN);
    delete_in(folder, RERUN_NAME);
    remove_results(&out_folder);
  }
  out_folder_close(&out_folder);
  rmdir(folder);
}
