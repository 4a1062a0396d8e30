/* The slices and histories of report.html, which cannot be made again once their solves are over. */
#include <stdlib.h>

#include "src/job/serialise.h"

enum { TRACES_SAVED = 1 << 20 };

/* Zeroed memory for what is about to be loaded. */
static void *make_room(const Archive *archive, int64_t count, size_t bytes) {
  void *room = calloc((size_t)count + 1, bytes);
  Error err;
  if (!room) archive_fail(archive, error_memory(&err, "the report's slices"), &err);
  return room;
}

/* Structs of doubles that every rank has. The leader's are saved, and the others' start from zero. */
static void *serialise_copies(const Archive *archive, Comm *comm, const char *name, void *items,
                              int64_t count, size_t bytes) {
  const int64_t doubles = count * (int64_t)(bytes / sizeof(double));
  if (archive->loading) items = make_room(archive, count, bytes);
  if (comm_min(comm, items != NULL) == 0) return items;
  archive_distributed(archive, name,
                      (DistributedArray){ITEM_DOUBLE, items, comm_is_leader(comm) ? doubles : 0, NULL});
  if (archive->loading) comm_reduce(comm, REDUCE_SUM, items, doubles);
  return items;
}

static void serialise_cut(const Archive *archive, Comm *comm, const char *name, CutPlane *cut) {
  const Archive place = archive_within(archive, "%s", name);
  ARCHIVE_INDEX(&place, "column_axis", cut->column_axis, 2);
  ARCHIVE_INDEX(&place, "row_axis", cut->row_axis, 2);
  ARCHIVE_INDEX(&place, "normal_axis", cut->normal_axis, 2);
  ARCHIVE(&place, "plane", cut->plane);
  ARCHIVE(&place, "stride", cut->stride);
  ARCHIVE_INDEX(&place, "width", cut->width, CUT_LIMIT);
  ARCHIVE_INDEX(&place, "height", cut->height, CUT_LIMIT);
  cut->pixels =
      serialise_copies(&place, comm, "pixels", cut->pixels, (int64_t)cut->width * cut->height, sizeof(Pixel));
}

static void serialise_snapshot(const Archive *archive, Comm *comm, Snapshot *snapshot) {
  if (archive->loading) snapshot_release(snapshot);
  if (!archive_index(archive, "taken", snapshot->planes != NULL, 1)) return;
  ARCHIVE_INDEX(archive, "axis", snapshot->axis, 2);
  ARCHIVE_INDEX(archive, "depth", snapshot->depth, DEPTH_INFINITE);
  for (int d = 0; d < 3; d++)
    archive_int64(archive, (const char *const[]){"size_x", "size_y", "size_z"}[d], &snapshot->size[d]);
  ARCHIVE(archive, "run_in", snapshot->run_in);
  ARCHIVE(archive, "run_out", snapshot->run_out);
  ARCHIVE(archive, "voxel_m", snapshot->voxel_m);
  ARCHIVE_ARRAY(archive, "corner_m", snapshot->corner_m);
  ARCHIVE(archive, "knows_paths", snapshot->knows_paths);
  ARCHIVE(archive, "has_flow", snapshot->has_flow);
  serialise_cut(archive, comm, "along", &snapshot->along);
  serialise_cut(archive, comm, "across", &snapshot->across);
  snapshot->planes = serialise_copies(archive, comm, "planes", snapshot->planes,
                                      snapshot->size[snapshot->axis], sizeof(PlaneSums));
}

static void serialise_history(const Archive *archive, History *history) {
  const int count = archive_index(archive, "count", (int)history->count, TRACES_SAVED);
  if (archive->loading) {
    history_release(history);
    history->traces = make_room(archive, count, sizeof *history->traces);
    history->count = history->capacity = history->traces ? count : 0;
  }
  history->open = archive_index(archive, "open", history->open, history->count > 0);
  for (int i = 0; i < history->count; i++) {
    const Archive place = archive_within(archive, "%d", i);
    Trace *trace = &history->traces[i];
    archive_chars(&place, "task", trace->task, sizeof trace->task);
    ARCHIVE_INDEX(&place, "count", trace->count, TRACE_LIMIT);
    ARCHIVE(&place, "seen", trace->seen);
    ARCHIVE(&place, "stride", trace->stride);
    archive_doubles(&place, "steps", trace->steps, trace->count);
    archive_doubles(&place, "errors", trace->errors, trace->count);
  }
}

void serialise_plot_data(const Archive *archive, void *context) {
  Job *job = context;
  for (int i = 0; i < 3; i++) {
    const Archive place = archive_within(archive, "glimpse_%d", i);
    archive_int(&place, "point", &job->plot_data.points[i]);
    serialise_snapshot(&place, job->comm, &job->plot_data.snapshots[i]);
  }
  const Archive history = archive_within(archive, "history");
  serialise_history(&history, &job->plot_data.history);
}
