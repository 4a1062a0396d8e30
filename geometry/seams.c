#include "geometry/seams.h"

#include <stdlib.h>
#include <string.h>

#include "base/order.h"

/* A run of a slab's first or last slice. Its parent is its cluster's number among all that touch a cut. */
typedef struct {
  int64_t y;
  Run run;
} EdgeRun;

/* Cluster `to` is reached from `from` after `turns` periods along the flow. */
typedef struct {
  uint32_t from, to;
  int32_t turns;
} Stitch;

typedef struct {
  Labels *labels;
  EdgeRun *edges[2], *above; /* of the first slice, the last, and the first of the next rank */
  int64_t counts[2], above_count;
  uint32_t *roots; /* of the clusters that have a run in `edges`, rising */
  int64_t root_count, first_number;
  Stitch *stitches;
  int64_t stitch_count;
} Seams;

static int compare_stitches(const void *a, const void *b) {
  return memcmp(a, b, sizeof(Stitch));
}

/* Sorts the items and drops repeats. Returns how many are left. */
static int64_t sort_unique(void *items, int64_t count, size_t bytes,
                           int (*compare)(const void *, const void *)) {
  qsort(items, (size_t)count, bytes, compare);
  char *list = items;
  size_t kept = 0;
  for (size_t i = 0; i < (size_t)count; i++)
    if (kept == 0 || compare(list + (kept - 1) * bytes, list + i * bytes) != 0)
      memmove(list + kept++ * bytes, list + i * bytes, bytes);
  return (int64_t)kept;
}

static Status list_edges(Seams *s, Error *err) {
  Labels *labels = s->labels;
  const int64_t rows = labels->pore->size[1],
                *first[2] = {labels->first, labels->first + labels->lines - rows};
  for (int side = 0; side < 2; side++) {
    s->counts[side] = first[side][rows] - first[side][0];
    s->edges[side] = calloc((size_t)s->counts[side] + 1, sizeof(EdgeRun));
  }
  s->roots = calloc((size_t)(s->counts[0] + s->counts[1]) + 1, sizeof *s->roots);
  if (!s->edges[0] || !s->edges[1] || !s->roots) return error_memory(err, "the pore clusters");
  for (int side = 0; side < 2; side++)
    for (int64_t y = 0; y < rows; y++)
      for (int64_t i = first[side][y]; i < first[side][y + 1]; i++) {
        Run run = {labels->runs[i].begin, labels->runs[i].end, 0, 0};
        s->roots[s->root_count++] = run.parent = labels_root(labels->runs, (uint32_t)i, &run.turns);
        s->edges[side][i - first[side][0]] = (EdgeRun){y, run};
      }
  s->root_count = sort_unique(s->roots, s->root_count, sizeof *s->roots, order_uint32);
  s->first_number = comm_exscan(labels->pore->slab.comm, s->root_count);
  for (int side = 0; side < 2; side++)
    for (EdgeRun *edge = s->edges[side]; edge < s->edges[side] + s->counts[side]; edge++) {
      const uint32_t *root =
          bsearch(&edge->run.parent, s->roots, (size_t)s->root_count, sizeof *root, order_uint32);
      edge->run.parent = (uint32_t)(s->first_number + (root - s->roots));
    }
  return STATUS_OK;
}

static Status fetch_above(Seams *s, Comm *comm, Error *err) {
  comm_exchange(comm, (Exchange[2]){{.outgoing = s->counts, sizeof *s->counts},
                                    {.incoming = &s->above_count, sizeof s->above_count}});
  s->above = calloc((size_t)s->above_count + 1, sizeof *s->above);
  s->stitches = calloc((size_t)(s->above_count + s->counts[1]) + 1, sizeof *s->stitches);
  if (!s->above || !s->stitches) return error_memory(err, "the pore clusters");
  comm_exchange(comm, (Exchange[2]){{.outgoing = s->edges[0], (size_t)s->counts[0] * sizeof(EdgeRun)},
                                    {.incoming = s->above, (size_t)s->above_count * sizeof(EdgeRun)}});
  return STATUS_OK;
}

static void stitch(Seams *s, int32_t turns) {
  const EdgeRun *from = s->edges[1], *to = s->above;
  while (from < s->edges[1] + s->counts[1] && to < s->above + s->above_count) {
    if (from->y == to->y && from->run.begin < to->run.end && to->run.begin < from->run.end)
      s->stitches[s->stitch_count++] =
          (Stitch){from->run.parent, to->run.parent, from->run.turns + turns - to->run.turns};
    if (from->y != to->y ? from->y < to->y : from->run.end < to->run.end) from++;
    else to++;
  }
  s->stitch_count = sort_unique(s->stitches, s->stitch_count, sizeof(Stitch), compare_stitches);
}

/* Every rank joins the same forest, whose runs stand for the clusters at the cuts. */
static Status pool_marks(const Seams *s, Comm *comm, Error *err) {
  Labels all = {.pore = NULL};
  Stitch *stitches = NULL;
  int64_t count = 0, stitch_count = 0;
  uint8_t *marks = calloc((size_t)s->root_count + 1, 1);
  if (!marks) return error_memory(err, "the pore clusters");
  for (int64_t i = 0; i < s->root_count; i++) marks[i] = s->labels->marks[s->roots[i]];
  Status status = comm_gather(comm, marks, s->root_count, 1, (void **)&all.marks, &count, err);
  if (status == STATUS_OK)
    status = comm_gather(comm, s->stitches, s->stitch_count, sizeof(Stitch), (void **)&stitches,
                         &stitch_count, err);
  if (status == STATUS_OK && !(all.runs = calloc((size_t)count + 1, sizeof(Run))))
    status = error_memory(err, "the pore clusters");
  if (status == STATUS_OK) {
    for (uint32_t i = 0; i < count; i++) all.runs[i].parent = i;
    for (int64_t i = 0; i < stitch_count; i++)
      labels_join(&all, stitches[i].from, stitches[i].to, stitches[i].turns);
    for (int64_t i = 0; i < s->root_count; i++)
      s->labels->marks[s->roots[i]] =
          all.marks[labels_root(all.runs, (uint32_t)(s->first_number + i), &(int32_t){0})];
  }
  free(marks);
  free(stitches);
  free(all.marks);
  free(all.runs);
  return status;
}

Status seams_join(Labels *labels, bool wraps, int axis, Error *err) {
  Comm *comm = labels->pore->slab.comm;
  const bool last = comm->rank + 1 == comm->size;
  Seams s = {.labels = labels};
  Status status = list_edges(&s, err);
  if (status == STATUS_OK) status = fetch_above(&s, comm, err);
  if (status == STATUS_OK && (wraps || !last)) stitch(&s, last && axis == 2);
  if (status == STATUS_OK) status = pool_marks(&s, comm, err);
  free(s.edges[0]);
  free(s.edges[1]);
  free(s.above);
  free(s.roots);
  free(s.stitches);
  return status;
}
