/* A phase or a grain has a body: somewhere its value fills 2 x 2 x 2 voxels. A value that interpolation or a
 * scanner's blur made has none, and lies on the ramp from one phase to the next. */
#include "geometry/scan/labels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"

enum {
  TALLIES = 1 << 16,
  SLICE_VOXELS = 1 << 17, /* larger slices give a band of their rows */
  VOXELS = 1 << 22,       /* larger volumes give slabs, evenly spread */
  SLAB_SLICES = 8,
  CLOSE_RANGE = 16, /* whole numbers this close together count phases, and have no room for a ramp */
};

/* The voxels of one value. */
typedef struct {
  double value, distance; /* the second to the nearest label */
  int32_t count;
  int32_t filled; /* those at the first corner of a cube of this value */
  int32_t walls;  /* those that are no label and touch one */
  int32_t ramps;  /* the walls that are nearer in value to the label than to a neighbour beyond */
  int axes;       /* a bit for each axis along which they touch a label */
} Tally;

typedef struct {
  const ScanOptions *options;
  ScalarType type;
  Box box;
  int64_t width, height;
  VolumeReader *reader;
  void *samples;
  uint16_t *slices; /* the last three, as each voxel's place in the tallies */
  double *row;
  Tally *tallies;
} Survey;

/* Whole numbers of up to 16 bits have a place each. Others may share one, but not with a label. */
static uint16_t place_of(double value) {
  if (fabs(value) < 0x1p62 && value == (double)(int64_t)value) return (uint16_t)(int64_t)value;
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return (uint16_t)(bits * 0x9e3779b97f4a7c15ULL >> 48);
}

static double nearest_label(const Survey *survey, double value) {
  double nearest = INFINITY;
  for (int i = 0; i < survey->options->label_count; i++) {
    const double given = survey->options->labels[i],
                 label = survey->type == SCALAR_FLOAT32 ? (float)given : given;
    if (fabs(value - label) <= fabs(value - nearest)) nearest = label;
  }
  return nearest;
}

static uint16_t *slice_at(const Survey *survey, int64_t z) {
  return survey->slices + z % 3 * survey->width * survey->height;
}

static Status read_slice(const Survey *survey, int64_t z, Error *err) {
  TRY(volume_read(survey->reader, &survey->box, z, survey->samples, err));
  const size_t row_bytes = (size_t)survey->width * scalar_bytes(survey->type);
  uint16_t *place = slice_at(survey, z);
  for (int64_t y = 0; y < survey->height; y++) {
    scalars_to_double(survey->type, (char *)survey->samples + (size_t)y * row_bytes, survey->width,
                      survey->row);
    for (int64_t x = 0; x < survey->width; x++, place++) {
      const double value = survey->row[x];
      Tally *tally = &survey->tallies[ *place = place_of(value)];
      if (tally->count++ == 0 ||
          (tally->value != value && tally->distance > 0 && nearest_label(survey, value) == value))
        tally->value = value, tally->distance = fabs(value - nearest_label(survey, value));
    }
  }
  return STATUS_OK;
}

/* `below` and `above` are the slices on either side, or `slice` itself where there is none. */
static void tally_slice(const Survey *survey, const uint16_t *below, const uint16_t *slice,
                        const uint16_t *above, bool starts_cubes) {
  const int64_t width = survey->width, height = survey->height;
  for (int64_t y = 0, i = 0; y < height; y++)
    for (int64_t x = 0; x < width; x++, i++) {
      const int64_t right = x + 1 < width, down = y + 1 < height ? width : 0;
      const uint16_t own = slice[i];
      const uint16_t around[] = {
          slice[i + right], slice[i + down], above[i], slice[i - (x > 0)], slice[y > 0 ? i - width : i],
          below[i]};
      Tally *tally = &survey->tallies[own];
      const bool flat = around[0] == own && around[1] == own && around[2] == own;
      tally->filled += flat && starts_cubes && (right || width == 1) && (down || height == 1) &&
                       slice[i + right + down] == own && above[i + right] == own && above[i + down] == own &&
                       above[i + right + down] == own;
      if (tally->distance == 0 || (flat && around[3] == own && around[4] == own && around[5] == own))
        continue;
      int axes = 0;
      bool ramp = false;
      for (int side = 0; side < 6; side++) {
        axes |= (survey->tallies[around[side]].distance == 0) << side % 3;
        ramp |= survey->tallies[around[side]].distance > 2 * tally->distance;
      }
      tally->axes |= axes;
      tally->walls += axes != 0;
      tally->ramps += axes && ramp;
    }
}

static Status tally_slab(const Survey *survey, int64_t begin, int64_t end, Error *err) {
  TRY(read_slice(survey, begin, err));
  for (int64_t z = begin; z < end; z++) {
    if (z + 1 < end) TRY(read_slice(survey, z + 1, err));
    tally_slice(survey, slice_at(survey, z - (z > begin)), slice_at(survey, z),
                slice_at(survey, z + (z + 1 < end)), z + 1 < end || z == begin);
  }
  return STATUS_OK;
}

static Status tally_crop(Survey *survey, const Volume *volume, Error *err) {
  const size_t voxels = (size_t)(survey->width * survey->height);
  survey->samples = malloc(voxels * scalar_bytes(survey->type));
  survey->slices = calloc(3 * voxels, sizeof *survey->slices);
  survey->row = calloc((size_t)survey->width, sizeof *survey->row);
  survey->tallies = calloc(TALLIES, sizeof *survey->tallies);
  if (!survey->samples || !survey->slices || !survey->row || !survey->tallies)
    return error_memory(err, "checking the labels");
  TRY(volume_reader_create(volume, &survey->reader, err));
  const int64_t first = survey->box.begin[2], slices = survey->box.end[2] - first;
  const int64_t slabs = clamp_whole(VOXELS / SLAB_SLICES / (int64_t)voxels, 1, VOXELS);
  if (slabs * SLAB_SLICES >= slices) return tally_slab(survey, first, first + slices, err);
  for (int64_t i = 0; i < slabs; i++) {
    const int64_t begin = first + (2 * i + 1) * slices / (2 * slabs) - SLAB_SLICES / 2;
    TRY(tally_slab(survey, begin, begin + SLAB_SLICES, err));
  }
  return STATUS_OK;
}

static bool has_body(const Tally *tally) {
  return tally->filled > tally->count / 50;
}

typedef struct {
  int values, thin_values; /* the second are no label and have no body */
  bool whole, pore_has_body;
  double low, high;
  double gap, mean_distance; /* the least and the mean distance to a label, of the voxels that are none */
  int64_t voxels, others, thin, walls, thin_walls, thin_ramps;
  double thin_wall_distance, inner_distance; /* summed over the thin walls, and over what is no wall */
  const Tally *phase;                        /* the nearest value to a label that has a large body; or NULL */
  const Tally *thin_value;                   /* one of them; or NULL */
} Summary;

static Summary summarise(const Tally *tallies) {
  Summary sum = {.whole = true, .low = INFINITY, .high = -INFINITY, .gap = INFINITY};
  for (const Tally *tally = tallies; tally < tallies + TALLIES; tally++) {
    if (tally->count == 0 || !isfinite(tally->value)) continue;
    sum.values++;
    sum.voxels += tally->count;
    sum.whole &= tally->value == floor(tally->value);
    sum.low = fmin(sum.low, tally->value), sum.high = fmax(sum.high, tally->value);
    sum.pore_has_body |= tally->distance == 0 && has_body(tally);
    if (tally->distance == 0) continue;
    sum.others += tally->count, sum.walls += tally->walls;
    sum.gap = fmin(sum.gap, tally->distance);
    sum.mean_distance += (tally->distance - sum.mean_distance) * tally->count / (double)sum.others;
    sum.inner_distance += tally->distance * (tally->count - tally->walls);
    if (has_body(tally)) continue;
    sum.thin_value = tally, sum.thin_values++, sum.thin += tally->count;
    sum.thin_walls += tally->walls, sum.thin_ramps += tally->ramps;
    sum.thin_wall_distance += tally->distance * tally->walls;
  }
  for (const Tally *tally = tallies; tally < tallies + TALLIES; tally++)
    if (tally->distance > 0 && tally->filled > tally->count / 20 && tally->count > sum.voxels / 100 &&
        (!sum.phase || tally->distance < sum.phase->distance))
      sum.phase = tally;
  return sum;
}

static Status refuse(const Survey *survey, const Summary *sum, const char *subject, Error *err) {
  if (!sum->phase)
    return error_set(
        err, STATUS_INPUT,
        "--pore picks exact values, but %s is a grey scan or an interpolated mask, with grey values from "
        "%.10g to %.10g; give --threshold VALUE or --threshold otsu (pore is <= it)",
        subject, sum->low, sum->high);
  const double solid = sum->phase->value, pore = nearest_label(survey, solid);
  return error_set(
      err, STATUS_INPUT,
      "--pore picks exact values, but %s has grey values between %.10g and %.10g along its walls, as a "
      "mask has once it is interpolated, and they would all count as %s; give --threshold %.10g%s "
      "instead, or resample the mask by nearest neighbour",
      subject, fmin(pore, solid), fmax(pore, solid), survey->options->invert ? "pore" : "solid",
      (pore + solid) / 2, (pore > solid) != survey->options->invert ? " --invert" : "");
}

/* A shift by half a voxel along one axis, or a slice put between each two, makes just one value. Unlike a
 * coating, it parts the pores from the solid everywhere along that axis, and not along another. */
static bool is_halfway(const Summary *sum) {
  const Tally *thin = sum->thin_value, *phase = sum->phase;
  return sum->thin_values == 1 && phase && phase->axes && (thin->axes & ~phase->axes) &&
         fabs(thin->distance / phase->distance - 0.5) < 0.03;
}

static Status judge(const Survey *survey, const char *subject, Messages *messages, Error *err) {
  const Summary sum = summarise(survey->tallies);
  if (sum.whole && sum.high - sum.low <= CLOSE_RANGE) return STATUS_OK;
  if (is_halfway(&sum))
    return error_set(
        err, STATUS_INPUT,
        "--pore picks exact values, but %s has been interpolated along one axis: its voxels of %.10g are "
        "half pore; resample the mask by nearest neighbour, or put them on one side with --threshold",
        subject, sum.thin_value->value);
  const bool grey = sum.values > LABEL_LIMIT && sum.thin > sum.others / 2;
  /* A scan whose pores were painted over has no values near theirs. */
  const bool painted = grey && sum.gap > sum.mean_distance / 4;
  /* Grey walls lie about halfway to the values behind them. The numbers of small grains lie anywhere. */
  const bool rising =
      sum.others - sum.walls > sum.walls / 20 && sum.thin_wall_distance * (double)(sum.others - sum.walls) <=
                                                     0.75 * sum.inner_distance * (double)sum.thin_walls;
  /* One thin value is a coating. A few with no body on either side are labels of a finely mixed sample. */
  const bool ramps = rising && sum.thin_values > 1 && sum.thin_ramps > sum.walls / 10 &&
                     (sum.values > FEW_VALUES || (sum.pore_has_body && sum.phase));
  if (!painted && (ramps || (grey && !sum.pore_has_body))) return refuse(survey, &sum, subject, err);
  if (grey) messages_add(messages, MESSAGE_GREY_AS_LABELS);
  return STATUS_OK;
}

Status labels_check(const Pass *pass, const ScanOptions *options, const char *subject, Messages *messages,
                    Error *err) {
  Survey survey = {.options = options, .type = pass->type, .box = pass->box, .width = pass->size[0]};
  survey.height = clamp_whole(SLICE_VOXELS / survey.width + 1, 1, pass->size[1]);
  survey.box.begin[1] += (pass->size[1] - survey.height) / 2;
  survey.box.end[1] = survey.box.begin[1] + survey.height;
  Status status = tally_crop(&survey, pass->volume, err);
  if (status == STATUS_OK) status = judge(&survey, subject, messages, err);
  volume_reader_destroy(survey.reader);
  free(survey.samples);
  free(survey.slices);
  free(survey.row);
  free(survey.tallies);
  return status;
}
