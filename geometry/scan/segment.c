#include "geometry/scan/segment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ValuesSeen NO_SIGHTINGS = {.low = INFINITY, .high = -INFINITY};

/* What one thread works in. */
typedef struct {
  uint8_t *flags; /* a row, 1 for pore; zero from its end to the end of its last word */
  uint8_t *known; /* a row, 1 for a value that has been sighted */
  double *values; /* a row */
  double *sums;   /* a slice of bins */
  ValuesSeen seen;
} Bench;

typedef struct {
  const Pass *pass;
  PoreRule rule;
  Mask *pore;
  int64_t bin; /* along x and y */
  Bench *benches;
} Job;

/* Sets the flags of the samples from `low` to `high`, and tells whether there were any. The comparison is
 * made in the samples' own type: that vectorises well, and lets 0.1 match a float32 of 0.1. */
static bool flag_range(ScalarType type, const void *restrict samples, int64_t count, double low, double high,
                       uint8_t *restrict flags) {
  low = fmax(scalar_is_float(type) ? low : ceil(low), scalar_lowest(type));
  high = fmin(scalar_is_float(type) ? high : floor(high), scalar_highest(type));
  uint8_t any = 0;
  switch (low <= high ? type : SCALAR_UNSTATED) {
#define X(enumerator, name, type)                                       \
  case enumerator:                                                      \
    for (int64_t i = 0; i < count; i++) {                               \
      const type value = ((const type *)samples)[i];                    \
      const uint8_t hit = (value >= (type)low) & (value <= (type)high); \
      flags[i] |= hit;                                                  \
      any |= hit;                                                       \
    }                                                                   \
    break;
    SCALAR_TYPES(X)
#undef X
    case SCALAR_UNSTATED:
      break;
  }
  return any;
}

/* Looks for two values that are not flagged as labels. */
static void sight_others(Bench *bench, ScalarType type, const void *row, int64_t width) {
  ValuesSeen *seen = &bench->seen;
  if (seen->low < seen->high) return;
  memcpy(bench->known, bench->flags, (size_t)width);
  flag_range(type, row, width, seen->low, seen->high, bench->known);
  if (!memchr(bench->known, 0, (size_t)width)) return;
  scalars_to_double(type, row, width, bench->values);
  for (int64_t x = 0; x < width; x++) {
    if (bench->known[x]) continue;
    seen->low = fmin(seen->low, bench->values[x]);
    seen->high = fmax(seen->high, bench->values[x]);
  }
}

/* Sets bench->flags from a row of samples. */
static void classify(const Job *job, Bench *bench, const void *row) {
  const PoreRule *rule = &job->rule;
  const ScalarType type = job->pass->type;
  const int64_t width = job->pass->size[0];
  uint8_t *flags = bench->flags;
  memset(flags, 0, (size_t)width);
  if (rule->label_count == 0) flag_range(type, row, width, -INFINITY, rule->threshold, flags);
  for (int i = 0; i < rule->label_count; i++) {
    const uint32_t seen = flag_range(type, row, width, rule->labels[i], rule->labels[i], flags);
    if (seen << i & ~bench->seen.labels) bench->seen.labels |= seen << i; /* seldom: benches share lines */
  }
  if (rule->label_count > 0) sight_others(bench, type, row, width);
  if (rule->invert)
    for (int64_t x = 0; x < width; x++) flags[x] ^= 1;
  if (!scalar_is_float(type)) return;
  scalars_to_double(type, row, width, bench->values);
  for (int64_t x = 0; x < width; x++)
    if (isnan(bench->values[x])) flags[x] = 0, bench->seen.nans++;
}

static const void *slice_row(const Pass *pass, const void *slice, int64_t y) {
  return (const char *)slice + (size_t)(y * pass->size[0]) * scalar_bytes(pass->type);
}

static void segment_slice(const Job *job, int thread, int64_t z, const void *slice) {
  Bench *bench = &job->benches[thread];
  for (int64_t y = 0; y < job->pass->size[1]; y++) {
    classify(job, bench, slice_row(job->pass, slice, y));
    uint64_t *row = mask_row(job->pore, y, z);
    for (int64_t i = 0; i < job->pore->row_words; i++) row[i] = mask_pack(bench->flags + 64 * i);
  }
}

/* Adds a row to its bins: its grey values, or its votes for pore. `leads` marks the bins' first row. */
static void add_row(const Job *job, Bench *bench, const void *row, bool leads, double *sums) {
  const int64_t width = job->pass->size[0];
  double *values = bench->values;
  classify(job, bench, row);
  if (job->rule.label_count == 0) {
    scalars_to_double(job->pass->type, row, width, values);
  } else {
    for (int64_t x = 0; x < width; x++) values[x] = 2 * bench->flags[x] - 1;
    for (int64_t x = 0; leads && x < width; x += job->bin) values[x] *= 1.5;
  }
  for (int64_t x = 0; x < job->pore->size[0]; x++) {
    double sum = leads ? 0 : sums[x];
    for (int64_t i = 0; i < job->bin; i++) sum += values[x * job->bin + i];
    sums[x] = sum;
  }
}

static void bin_slice(const Job *job, int thread, int64_t z, const void *slice) {
  const PoreRule *rule = &job->rule;
  Bench *bench = &job->benches[thread];
  const int64_t *size = job->pore->size, group = job->pass->group;
  for (int64_t y = 0; y < job->pass->size[1]; y++)
    add_row(job, bench, slice_row(job->pass, slice, y), z % group == 0 && y % job->bin == 0,
            bench->sums + y / job->bin * size[0]);
  if (z % group != group - 1) return;
  const double threshold = job->pass->type == SCALAR_FLOAT32 ? (float)rule->threshold : rule->threshold;
  const double limit = threshold * (double)(job->bin * job->bin * group);
  for (int64_t y = 0; y < size[1]; y++)
    for (int64_t x = 0; x < size[0]; x++) {
      const double sum = bench->sums[y * size[0] + x];
      mask_set(job->pore, x, y, z / group,
               rule->label_count > 0 ? sum > 0
               : rule->invert        ? sum > limit
                                     : sum <= limit);
    }
}

static void visit_slice(void *context, int thread, int64_t z, const void *slice) {
  const Job *job = context;
  (job->bin > 1 ? bin_slice : segment_slice)(job, thread, z, slice);
}

/* The caller calls job_finish, after a failure too. */
static Status job_begin(const Pass *pass, PoreRule rule, Mask *pore, Job *job, Error *err) {
  *job = (Job){pass, rule, pore, pass->size[0] / pore->size[0], calloc((size_t)pass->threads, sizeof(Bench))};
  if (!job->benches) return error_memory(err, "segmenting the scan");
  for (Bench *bench = job->benches; bench < job->benches + pass->threads; bench++) {
    bench->flags = calloc((size_t)pass->size[0] + 128, 1);
    bench->seen = NO_SIGHTINGS;
    bench->known = malloc((size_t)pass->size[0]);
    bench->values = calloc((size_t)pass->size[0], sizeof(double));
    bench->sums = calloc(job->bin > 1 ? (size_t)(pore->size[0] * pore->size[1]) : 1, sizeof(double));
    if (!bench->flags || !bench->known || !bench->values || !bench->sums)
      return error_memory(err, "segmenting the scan");
  }
  return STATUS_OK;
}

static ValuesSeen job_finish(Job *job) {
  ValuesSeen seen = NO_SIGHTINGS;
  for (Bench *bench = job->benches; bench && bench < job->benches + job->pass->threads; bench++) {
    seen.labels |= bench->seen.labels;
    seen.nans += bench->seen.nans;
    seen.low = fmin(seen.low, bench->seen.low);
    seen.high = fmax(seen.high, bench->seen.high);
    free(bench->flags);
    free(bench->known);
    free(bench->values);
    free(bench->sums);
  }
  free(job->benches);
  return seen;
}

static void pool_sightings(Comm *comm, ValuesSeen *seen) {
  int64_t counts[LABEL_LIMIT + 1] = {[LABEL_LIMIT] = seen->nans};
  for (int i = 0; i < LABEL_LIMIT; i++) counts[i] = seen->labels >> i & 1;
  comm_totals(comm, counts, LABEL_LIMIT + 1);
  for (int i = 0; i < LABEL_LIMIT; i++) seen->labels |= (uint32_t)(counts[i] > 0) << i;
  seen->nans = counts[LABEL_LIMIT];
  seen->low = comm_min(comm, seen->low);
  seen->high = comm_max(comm, seen->high);
}

Status segment_slices(const Pass *pass, PoreRule rule, Mask *pore, ValuesSeen *seen, Error *err) {
  Job job;
  Status status = job_begin(pass, rule, pore, &job, err);
  if (status == STATUS_OK) status = pass_run(pass, visit_slice, &job, err);
  *seen = job_finish(&job);
  if (status == STATUS_OK) pool_sightings(pass->comm, seen);
  return status;
}
