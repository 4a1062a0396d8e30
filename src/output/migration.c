#include "src/output/migration.h"

#include <stdlib.h>

#include "base/order.h"

Status migrate_particles(Comm *comm, const Particle *moved, int count, Particle *all, Error *err) {
  void *gathered = NULL;
  int64_t total = 0;
  TRY(comm_gather(comm, moved, count, sizeof *moved, &gathered, &total, err));
  const Particle *particles = gathered;
  for (int64_t i = 0; i < total; i++) all[particles[i].line] = particles[i];
  free(gathered);
  return STATUS_OK;
}

static int compare_marks(const void *a, const void *b) {
  return ORDER_OF(((const TrackPoint *)a)->order, ((const TrackPoint *)b)->order);
}

Status gather_tracks(Comm *comm, Track *tracks, int count, Error *err) {
  if (comm_size(comm) == 1) return STATUS_OK;
  int64_t own = 0;
  for (int i = 0; i < count; i++) own += tracks[i].count;
  const int64_t before = comm_exscan(comm, own), total = comm_total(comm, own),
                wanted = comm_is_leader(comm) ? total : 0;
  TrackPoint *sent = malloc((size_t)(own + wanted + 1) * sizeof *sent);
  if (!sent) return error_memory(err, "the streamlines");
  TrackPoint *taken = sent;
  for (Track *track = tracks; track < tracks + count; track++) {
    for (int64_t k = 0; k < track->count; k++) *taken++ = track->marks[k];
    track->count = 0;
  }
  comm_fetch(comm, (Range){before, before + own}, sent, (Range){0, wanted}, taken, sizeof *sent);
  qsort(taken, (size_t)wanted, sizeof *taken, compare_marks);
  bool fits = true;
  for (int64_t k = 0; k < wanted && fits; k++) fits = track_add(&tracks[taken[k].line], &taken[k]);
  free(sent);
  return fits ? STATUS_OK : error_memory(err, "the streamlines");
}
