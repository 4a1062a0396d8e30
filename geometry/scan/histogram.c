#include "geometry/scan/histogram.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Otsu's threshold is found among this many levels, which is exact for samples of up to 16 bits. */
enum { LEVELS = 1 << 16, CHUNK = 1024 };

/* What one thread has counted. */
typedef struct {
  int64_t counts[LEVELS]; /* by level, or by entry of `values` */
  double values[LEVELS];  /* the highest value that each count stands for, rising */
  int distinct;           /* entries of `values` in a survey; one past HISTOGRAM_BINS if there are more */
  double min, max;
  int64_t not_finite;
} Tally;

typedef struct {
  const Pass *pass;
  const Ellipse *ellipse;
  Tally *tallies;
  bool survey;          /* find the range and any few values, rather than count levels */
  double origin, width; /* level i starts at origin + i * width */
} Count;

static void add_value(Tally *tally, double value, int64_t count) {
  if (tally->distinct > HISTOGRAM_BINS) return;
  int low = 0;
  for (int high = tally->distinct; low < high;)
    if (tally->values[(low + high) / 2] < value) low = (low + high) / 2 + 1;
    else high = (low + high) / 2;
  if (low == tally->distinct || tally->values[low] != value) {
    for (int i = tally->distinct++; i > low; i--) {
      tally->values[i] = tally->values[i - 1];
      tally->counts[i] = tally->counts[i - 1];
    }
    tally->values[low] = value;
    tally->counts[low] = 0;
  }
  tally->counts[low] += count;
}

static void count_wide(const Count *count, Tally *tally, const double *values, int64_t length) {
  for (int64_t i = 0; i < length; i++) {
    const double value = values[i];
    if (!isfinite(value)) {
      tally->not_finite += count->survey;
    } else if (count->survey) {
      if (value < tally->min) tally->min = value;
      if (value > tally->max) tally->max = value;
      add_value(tally, value, 1);
    } else {
      const double level = (value - count->origin) / count->width;
      tally->counts[level >= 0 && level < LEVELS ? (int)level : LEVELS - 1]++;
    }
  }
}

static void count_row(const Count *count, Tally *tally, const void *samples, int64_t length) {
  const ScalarType type = count->pass->type;
  const size_t bytes = scalar_bytes(type);
  const unsigned sign =
      (unsigned)(int)fmin(fabs(count->origin), LEVELS); /* flipped, it orders signed samples */
  for (int64_t i = 0; bytes == 1 && i < length; i++) tally->counts[((const uint8_t *)samples)[i] ^ sign]++;
  for (int64_t i = 0; bytes == 2 && i < length; i++) tally->counts[((const uint16_t *)samples)[i] ^ sign]++;
  for (int64_t first = 0; bytes > 2 && first < length; first += CHUNK) {
    double values[CHUNK];
    const int64_t part = length - first < CHUNK ? length - first : CHUNK;
    scalars_to_double(type, (const char *)samples + (size_t)first * bytes, part, values);
    count_wide(count, tally, values, part);
  }
}

static void count_slice(void *context, int thread, int64_t z, const void *slice) {
  (void)z;
  const Count *count = context;
  const int64_t *size = count->pass->size, bytes = (int64_t)scalar_bytes(count->pass->type);
  for (int64_t y = 0; y < size[1]; y++) {
    const Range span = ellipse_span(count->ellipse, y, size[0]);
    count_row(count, &count->tallies[thread], (const char *)slice + (y * size[0] + span.begin) * bytes,
              range_length(span));
  }
}

typedef struct {
  double value;
  int64_t count;
} Entry;

/* Gives every rank's tally the survey of all. */
static Status pool_surveys(Comm *comm, Tally *tally, Error *err) {
  tally->min = comm_min(comm, tally->min);
  tally->max = comm_max(comm, tally->max);
  tally->not_finite = comm_total(comm, tally->not_finite);
  Entry own[HISTOGRAM_BINS + 1], *all = NULL;
  for (int i = 0; i < tally->distinct; i++) own[i] = (Entry){tally->values[i], tally->counts[i]};
  int64_t total = 0;
  TRY(comm_gather(comm, own, tally->distinct, sizeof *own, (void **)&all, &total, err));
  tally->distinct = 0;
  for (int64_t i = 0; i < total; i++) add_value(tally, all[i].value, all[i].count);
  free(all);
  return STATUS_OK;
}

/* Leaves the result in the first tally. */
static Status survey(Count *count, Error *err) {
  Tally *all = count->tallies, *end = all + count->pass->threads;
  for (Tally *tally = all; tally < end; tally++) tally->min = INFINITY, tally->max = -INFINITY;
  count->survey = true;
  TRY(pass_run(count->pass, count_slice, count, err));
  count->survey = false;
  for (const Tally *tally = all + 1; tally < end; tally++) {
    all->min = fmin(all->min, tally->min);
    all->max = fmax(all->max, tally->max);
    all->not_finite += tally->not_finite;
    for (int i = 0; i < tally->distinct; i++) add_value(all, tally->values[i], tally->counts[i]);
  }
  return pool_surveys(count->pass->comm, all, err);
}

/* Leaves the result in the first tally. */
static Status count_levels(Count *count, Error *err) {
  Tally *all = count->tallies, *end = all + count->pass->threads;
  for (Tally *tally = all; tally < end; tally++) memset(tally->counts, 0, sizeof tally->counts);
  TRY(pass_run(count->pass, count_slice, count, err));
  for (const Tally *tally = all + 1; tally < end; tally++)
    for (int i = 0; i < LEVELS; i++) all->counts[i] += tally->counts[i];
  comm_totals(count->pass->comm, all->counts, LEVELS);
  const double gap = scalar_is_float(count->pass->type) ? 0 : 1; /* from a level's top to the next's start */
  for (int i = 0; i < LEVELS; i++) all->values[i] = count->origin + (i + 1) * count->width - gap;
  return STATUS_OK;
}

/* Otsu (1979): the split that gives the greatest variance between the two classes, and of equals the first.
 */
static void find_otsu(const Tally *tally, int first, int last, Histogram *histogram) {
  const double *values = tally->values, total = (double)histogram->total;
  double sum = 0, below = 0, sum_below = 0, best = -1;
  for (int i = first; i <= last; i++) sum += (double)tally->counts[i] * (values[i] - values[first]);
  int split = first, next = last;
  for (int i = first; i < last; i++) {
    below += (double)tally->counts[i];
    sum_below += (double)tally->counts[i] * (values[i] - values[first]);
    const double apart = sum_below / below - (sum - sum_below) / (total - below);
    const double variance = below * (total - below) * apart * apart;
    if (variance > best) best = variance, split = i, histogram->contrast = -apart;
  }
  for (int i = last; i > split; i--)
    if (tally->counts[i] > 0) next = i;
  histogram->otsu = values[split];
  histogram->otsu_middle = (values[split] + values[next]) / 2;
}

/* `exact` says that each of the tally's `levels` counts is of one value. */
static void summarise(const Count *count, int levels, bool exact, Histogram *histogram) {
  const Tally *tally = count->tallies;
  int first = -1, last = -1, occupied = 0;
  *histogram = (Histogram){.not_finite = tally->not_finite};
  for (int i = 0; i < levels; i++) {
    if (tally->counts[i] == 0) continue;
    if (occupied++ == 0) first = i;
    last = i;
    histogram->total += tally->counts[i];
  }
  histogram->exact = exact && occupied <= HISTOGRAM_BINS;
  if (occupied == 0) return;
  histogram->min = exact ? tally->values[first] : tally->min;
  histogram->max = exact ? tally->values[last] : tally->max;
  find_otsu(tally, first, last, histogram);
  const int merged = (last - first) / HISTOGRAM_BINS + 1;
  if (!histogram->exact) histogram->bin_width = merged * count->width;
  for (int i = first; i <= last; i++) {
    if (histogram->exact ? tally->counts[i] > 0 : (i - first) % merged == 0)
      histogram->values[histogram->entries++] = exact ? tally->values[i] : count->origin + i * count->width;
    histogram->counts[histogram->entries - 1] += tally->counts[i];
  }
}

static Status measure(Count *count, Histogram *histogram, Error *err) {
  const ScalarType type = count->pass->type;
  const Tally *all = count->tallies;
  if (scalar_bytes(type) > 2) {
    TRY(survey(count, err));
    if (all->distinct <= HISTOGRAM_BINS) {
      summarise(count, all->distinct, true, histogram);
      return STATUS_OK;
    }
    const double range = all->max / LEVELS - all->min / LEVELS;
    count->origin = all->min;
    count->width = scalar_is_float(type) ? range : floor(range) + 1;
  } else {
    count->origin = scalar_lowest(type);
  }
  TRY(count_levels(count, err));
  summarise(count, LEVELS, !scalar_is_float(type) && count->width == 1, histogram);
  return STATUS_OK;
}

Status histogram_measure(const Pass *pass, const Ellipse *ellipse, Histogram *histogram, Error *err) {
  Count count = {pass, ellipse, calloc((size_t)pass->threads, sizeof(Tally)), false, 0, 1};
  if (!count.tallies) return error_memory(err, "the histogram");
  const Status status = measure(&count, histogram, err);
  free(count.tallies);
  return status;
}

HistogramText histogram_text(const Histogram *histogram) {
  HistogramText result = {"no finite value"};
  if (!histogram_is_labels(histogram)) {
    snprintf(result.text, sizeof result.text, "values from %.10g to %.10g, with Otsu's threshold at %.10g",
             histogram->min, histogram->max, histogram->otsu);
    return result;
  }
  for (int i = 0, length = 0; i < histogram->entries; i++)
    length += snprintf(result.text + length, sizeof result.text - (size_t)length, "%s%.10g (%.3g %%)",
                       i == 0                       ? ""
                       : i + 1 < histogram->entries ? ", "
                                                    : " and ",
                       histogram->values[i], 100 * (double)histogram->counts[i] / (double)histogram->total);
  return result;
}
