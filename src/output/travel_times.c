#include "src/output/travel_times.h"

#include <stdlib.h>

#include "base/order.h"

typedef struct {
  double tortuosity, time_s;
} Passage;

/* From where the line first reaches the sample's inlet face to where it first reaches its outlet face. */
static Passage pass_through(const Field *field, const Track *track) {
  const int axis = field->faces.axis;
  const double begin = (double)field->run_in, end = (double)field_sample_end(field);
  const TrackPoint *first = track->marks;
  while (first->at[axis] < begin) first++;
  const TrackPoint *mark = first;
  double length = 0;
  for (; mark->at[axis] < end; mark++) {
    const double *from = mark->at, *to = mark[1].at;
    if (!mark[1].begins) length += hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]);
  }
  return (Passage){length / (end - begin), mark->time_s - first->time_s};
}

static int compare_times(const void *a, const void *b) {
  return ORDER_OF(((const Passage *)a)->time_s, ((const Passage *)b)->time_s);
}

static void summarise(Passage *passages, TravelTimes *travel_times) {
  const int count = travel_times->arrived;
  qsort(passages, (size_t)count, sizeof *passages, compare_times);
  Passage sum = {0, 0};
  for (int i = 0; i < count; i++) sum.tortuosity += passages[i].tortuosity, sum.time_s += passages[i].time_s;
  travel_times->tortuosity = sum.tortuosity / count;
  travel_times->mean_s = sum.time_s / count;
  double squares = 0;
  for (int i = 0; i < count; i++) squares += pow(passages[i].tortuosity - travel_times->tortuosity, 2);
  travel_times->tortuosity_error = count > 1 ? sqrt(squares / count / (count - 1)) : NAN;
  for (int k = 0; k < PERCENTILE_COUNT; k++)
    travel_times->percentiles_s[k] =
        count > 0 ? passages[lround((count - 1.0) * k / (PERCENTILE_COUNT - 1))].time_s : NAN;
}

Status travel_times_measure(const Streamlines *lines, TravelTimes *travel_times, Error *err) {
  *travel_times = (TravelTimes){.pore_volume_s = lines->pore_volume_s};
  Passage *passages = malloc(((size_t)lines->count + 1) * sizeof *passages);
  if (!passages) return error_memory(err, "the streamlines");
#pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < lines->count; i++)
    if (lines->particles[i].state == PARTICLE_ARRIVED)
      passages[i] = pass_through(lines->field, &lines->tracks[i]);
  for (int i = 0; i < lines->count; i++) {
    const ParticleState state = lines->particles[i].state;
    if (state == PARTICLE_RETURNED) travel_times->returned++;
    else travel_times->count++;
    if (state == PARTICLE_ARRIVED) passages[travel_times->arrived++] = passages[i];
  }
  summarise(passages, travel_times);
  free(passages);
  return STATUS_OK;
}
