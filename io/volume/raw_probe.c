#include "io/volume/raw_probe.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/order.h"
#include "io/volume/flat.h"

enum { SAMPLE_LIMIT = 1 << 18 };

/* Whole rows from the middle of the file, in its order. */
typedef struct {
  int64_t count;
  double *values;
  void *samples;
} Probe;

/* The mean difference between values `lag` apart, as a share of that between distant ones: 1 for noise. */
static double roughness(const Probe *probe, int64_t lag) {
  const int64_t count = probe->count;
  double near = 0, far = 0;
  for (int64_t i = 0; i + lag < count; i++) {
    near += fabs(probe->values[i + lag] - probe->values[i]);
    far += fabs(probe->values[(i * 104729 + count / 2) % count] - probe->values[i]);
  }
  return isfinite(near / far) ? near / far : 1;
}

static Status take(Probe *probe, const Volume *volume, Error *err) {
  const int64_t *size = volume->info.size, rows = clamp_whole(SAMPLE_LIMIT / size[0], 1, size[1]);
  const int64_t slices = rows < size[1] ? 1 : clamp_whole(SAMPLE_LIMIT / (size[0] * rows), 1, size[2]);
  const int64_t top = (size[1] - rows) / 2, first = (size[2] - slices) / 2;
  const size_t slice_bytes = (size_t)(size[0] * rows) * scalar_bytes(volume->info.type);
  probe->count = size[0] * rows * slices;
  probe->values = malloc((size_t)probe->count * sizeof *probe->values);
  probe->samples = malloc(slice_bytes * (size_t)slices);
  if (!probe->values || !probe->samples) return error_memory(err, "a page of the scan");
  FlatReader reader = {.file = NULL};
  for (int64_t i = 0; i < slices; i++) /* a reader that fails releases itself */
    TRY(flat_read(&reader, volume, &(Box){{0, top, 0}, {size[0], top + rows, 0}}, first + i,
                  (char *)probe->samples + (size_t)i * slice_bytes, err));
  flat_reader_release(&reader);
  scalars_to_double(volume->info.type, probe->samples, probe->count, probe->values);
  return STATUS_OK;
}

static void swap(Probe *probe, ScalarType type) {
  scalars_swap(type, probe->samples, probe->count);
  scalars_to_double(type, probe->samples, probe->count, probe->values);
}

/* The probe was read as little-endian, and is left in the order that is found. */
static Status find_endian(Probe *probe, Volume *volume, Messages *messages, Error *err) {
  const double little = roughness(probe, 1);
  swap(probe, volume->info.type);
  const double big = roughness(probe, 1);
  if (!(fmax(little, big) > 1.5 * fmin(little, big)))
    return error_set(
        err, STATUS_INPUT,
        "neither the name of %s nor its values show its byte order; give --raw-endian little or big",
        volume->files[0]);
  if (big < little) volume->flat.endian = ENDIAN_BIG;
  else swap(probe, volume->info.type);
  messages_add(messages, MESSAGE_ENDIAN_FROM_VALUES, big < little ? "big" : "little");
  return STATUS_OK;
}

/* NumPy's users write a shape the other way round, which passes the check of the length. */
static Status check_shape(const Probe *probe, const Volume *volume, Error *err) {
  const int64_t *size = volume->info.size;
  /* Pores that run along x also make distant voxels alike, but not more so than those half as far. */
  const double turned = roughness(probe, size[2]);
  if (turned >= 0.85 * roughness(probe, size[0]) || turned >= 0.7 * roughness(probe, size[2] / 2))
    return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "the rows of %s look %" PRId64 " voxels long, not %" PRId64
                   ", so its name may give z first; give --raw-shape %" PRId64 ",%" PRId64 ",%" PRId64
                   ", or the name's order if that is x, y, z",
                   volume->files[0], size[2], size[0], size[2], size[1], size[0]);
}

Status raw_probe(Volume *volume, bool doubt_shape, Messages *messages, Error *err) {
  const int64_t *size = volume->info.size;
  const bool doubt_endian = !volume->flat.endian && scalar_bytes(volume->info.type) > 1;
  doubt_shape &= size[0] != size[2] && size[2] >= 8; /* shorter rows leave too little to compare */
  if (!doubt_endian && !doubt_shape) return STATUS_OK;
  if (doubt_endian) volume->flat.endian = ENDIAN_LITTLE;
  Probe probe = {.count = 0};
  Status status = take(&probe, volume, err);
  if (status == STATUS_OK && doubt_endian) status = find_endian(&probe, volume, messages, err);
  if (status == STATUS_OK && doubt_shape) status = check_shape(&probe, volume, err);
  free(probe.values);
  free(probe.samples);
  return status;
}
