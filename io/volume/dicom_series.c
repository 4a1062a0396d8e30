/* Stacks the frames of a DICOM series along their normal, and refuses those that make no regular grid. */
#include <math.h>
#include <stdio.h>

#include "base/grow.h"
#include "base/order.h"
#include "base/units.h"
#include "io/volume/dicom_file.h"
#include "io/volume/flat.h"

typedef struct {
  char *path; /* the volume's */
  int64_t offset;
  double number;   /* of the instance, or of the frame within its file */
  double place[3]; /* in mm along the rows, the columns and their normal; NaN if it has no position */
} Frame;

typedef struct {
  const char *path; /* of the folder, or the one file */
  const char *first_path;
  DicomFile first;
  Frame *frames;
  int64_t count, capacity, files;
} Series;

static double number_or(const DicomFile *dicom, DicomAttribute attribute, double absent) {
  return isnan(*dicom->numbers[attribute]) ? absent : *dicom->numbers[attribute];
}

static Status describe(Volume *volume, const DicomFile *dicom, const char *path, Messages *messages,
                       Error *err) {
  VolumeInfo *info = &volume->info;
  const int width = (int)number_or(dicom, DICOM_BITS_ALLOCATED, 0),
            bits = (int)number_or(dicom, DICOM_BITS_STORED, width);
  if (number_or(dicom, DICOM_SAMPLES, 1) != 1)
    return error_set(err, STATUS_INPUT,
                     "%s is a colour image, and a scan has one value a voxel; export it as grey", path);
  if ((width != 8 && width != 16 && width != 32) || bits < 1 || bits > width ||
      number_or(dicom, DICOM_HIGH_BIT, bits - 1) != bits - 1)
    return error_set(
        err, STATUS_INPUT,
        "%s packs its samples unusually (%d bits in %d); export it as integers of 8, 16 or 32 bits", path,
        bits, width);
  static const ScalarType TYPES[][2] = {
      {SCALAR_UINT8, SCALAR_INT8}, {SCALAR_UINT16, SCALAR_INT16}, {SCALAR_UINT32, SCALAR_INT32}};
  info->type = TYPES[width / 16][number_or(dicom, DICOM_SIGNED, 0) != 0];
  info->size[0] = (int64_t)number_or(dicom, DICOM_COLUMNS, 0);
  info->size[1] = (int64_t)number_or(dicom, DICOM_ROWS, 0);
  info->calibration =
      calibration_line(number_or(dicom, DICOM_INTERCEPT, 0), number_or(dicom, DICOM_SLOPE, 1));
  volume->flat =
      (FlatLayout){.spare_bytes = INT64_MAX, .bits = bits < width ? bits : 0, .endian = ENDIAN_LITTLE};
  if (!strcmp(dicom->photometric, "MONOCHROME1")) messages_add(messages, MESSAGE_MIN_IS_WHITE);
  if (!strcmp(dicom->photometric, "PALETTE COLOR")) messages_add(messages, MESSAGE_PALETTE);
  return STATUS_OK;
}

static void project(const DicomFile *dicom, const double position[3], double place[3]) {
  static const double AXIAL[6] = {1, 0, 0, 0, 1, 0};
  const double *row = isnan(*dicom->numbers[DICOM_ORIENTATION]) ? AXIAL : dicom->numbers[DICOM_ORIENTATION],
               *column = row + 3;
  place[0] = place[1] = place[2] = 0;
  for (int i = 0; i < 3; i++) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    place[0] += position[i] * row[i];
    place[1] += position[i] * column[i];
    place[2] += position[i] * (row[j] * column[k] - row[k] * column[j]);
  }
}

/* `index` is the file's among the volume's. */
static Status add_frames(Series *series, Volume *volume, int64_t index, const DicomFile *dicom,
                         Messages *messages, Error *err) {
  char *path = volume->files[index];
  if (series->files++ == 0) {
    series->first_path = path;
    series->first = *dicom;
    TRY(describe(volume, dicom, path, messages, err));
  }
  const char *difference = dicom_difference(&series->first, dicom);
  if (difference)
    return error_set(err, STATUS_INPUT,
                     "%s and %s differ in their %s, so they are not of one volume; move the series that is "
                     "wanted to a folder of its own",
                     series->first_path, path, difference);
  const int64_t frame_bytes =
      volume->info.size[0] * volume->info.size[1] * (int64_t)scalar_bytes(volume->info.type);
  const int64_t frames = (int64_t)clamp(number_or(dicom, DICOM_FRAMES, 1), 1, SIDE_LIMIT + 1);
  if (frame_bytes == 0 || dicom->bytes < frames * frame_bytes || dicom->bytes > frames * frame_bytes + 1)
    return error_set(err, STATUS_INPUT,
                     "the PixelData of %s does not fit its Rows, Columns and NumberOfFrames; export it again",
                     path);
  if (series->files > 1 && series->count + frames > series->files)
    return error_set(err, STATUS_INPUT,
                     "%s holds several DICOM files, and one has many frames; give that file itself",
                     series->path);
  Frame *all = grow(series->frames, &series->capacity, series->count + frames, sizeof *all);
  if (!all) return error_memory(err, "the list of frames");
  series->frames = all;
  for (int64_t i = 0; i < frames; i++) {
    Frame *frame = &all[series->count++];
    *frame = (Frame){path,
                     dicom->offset + i * frame_bytes,
                     frames > 1 ? (double)i : number_or(dicom, DICOM_INSTANCE, 0),
                     {NAN, NAN, NAN}};
    if (dicom->position_count == frames) project(&series->first, dicom->positions[i], frame->place);
  }
  return STATUS_OK;
}

static int by_height(const void *a, const void *b) {
  return ORDER_OF(((const Frame *)a)->place[2], ((const Frame *)b)->place[2]);
}

static int by_number(const void *a, const void *b) {
  return ORDER_OF(((const Frame *)a)->number, ((const Frame *)b)->number);
}

static Status order_by_number(Series *series, Error *err) {
  qsort(series->frames, (size_t)series->count, sizeof *series->frames, by_number);
  for (const Frame *frame = series->frames + 1; frame < series->frames + series->count; frame++)
    if (frame->number != frame[-1].number + 1)
      return error_set(err, STATUS_INPUT,
                       "the slices of %s have no positions, and their InstanceNumber goes from %g in %s to "
                       "%g in %s; restore any that is missing, or export the series again",
                       series->path, frame[-1].number, basename(frame[-1].path), frame->number,
                       basename(frame->path));
  return STATUS_OK;
}

static Status refuse_uneven(const Series *series, Error *err) {
  const Frame *widest = series->frames + 1, *narrowest = widest;
  for (const Frame *frame = widest; frame < series->frames + series->count; frame++) {
    const double gap = frame->place[2] - frame[-1].place[2];
    if (gap > widest->place[2] - widest[-1].place[2]) widest = frame;
    if (gap < narrowest->place[2] - narrowest[-1].place[2]) narrowest = frame;
  }
  const double least_m = 1e-3 * (narrowest->place[2] - narrowest[-1].place[2]);
  if (least_m == 0)
    return error_set(err, STATUS_INPUT,
                     "%s has two slices at one position, in %s and %s; move one of them away", series->path,
                     basename(narrowest[-1].path), basename(narrowest->path));
  return error_set(
      err, STATUS_INPUT,
      "the slices of %s are unevenly spaced: there is a gap of %s between %s and %s, but %s between others; "
      "restore any that is missing, or keep one even run of slices",
      series->path, quantity_text(1e-3 * (widest->place[2] - widest[-1].place[2]), DIMENSION_LENGTH).text,
      basename(widest[-1].path), basename(widest->path), quantity_text(least_m, DIMENSION_LENGTH).text);
}

/* Positions may be rounded to 1 um, and the axes may be 0.3 degrees from perpendicular, as in other formats.
 */
static Status order_by_position(Series *series, double *spacing_mm, Error *err) {
  qsort(series->frames, (size_t)series->count, sizeof *series->frames, by_height);
  const double *first = series->frames->place, length = series->frames[series->count - 1].place[2] - first[2];
  const double step = *spacing_mm = length / (double)(series->count - 1),
               slack = fmin(0.02 * step + 1e-3, 0.2 * step);
  for (int64_t i = 1; i < series->count; i++)
    if (!(fabs(series->frames[i].place[2] - first[2] - (double)i * step) < slack))
      return refuse_uneven(series, err);
  for (int64_t i = series->count - 1; i > 0; i--) {
    const double *place = series->frames[i].place, shift = hypot(place[0] - first[0], place[1] - first[1]);
    if (shift > 0.005 * (double)i * step + slack)
      return error_set(err, STATUS_INPUT,
                       "the slices of %s are stacked %.1f degrees off their normal, as with gantry tilt; "
                       "resample them onto axes at right angles (in 3D Slicer: Crop Volume)",
                       series->path, atan2(shift, (double)i * step) * 180 / M_PI);
  }
  return STATUS_OK;
}

/* SliceThickness is not the distance between slices, which may overlap. */
static Status order(Series *series, double *spacing_mm, Error *err) {
  int64_t placed = 0;
  for (int64_t i = 0; i < series->count; i++) placed += isfinite(series->frames[i].place[2]) != 0;
  *spacing_mm = number_or(&series->first, DICOM_SLICE_SPACING, 0);
  if (placed == 0 || series->count == 1) return order_by_number(series, err);
  if (placed == series->count) return order_by_position(series, spacing_mm, err);
  return error_set(err, STATUS_INPUT,
                   "only some slices of %s have an ImagePositionPatient; export the series again",
                   series->path);
}

/* Leaves the volume with only the files that hold frames, in their order. */
static Status keep_frames(Volume *volume, const Series *series, Error *err) {
  volume->starts = malloc((size_t)series->count * sizeof *volume->starts);
  if (!volume->starts) return error_memory(err, "the list of frames");
  for (int64_t z = 0; z < series->count; z++) volume->starts[z] = series->frames[z].offset;
  for (int64_t i = 0; i < series->files; i++) volume->files[i] = series->frames[i].path;
  volume->file_count = series->files;
  volume->info.size[2] = series->count;
  return STATUS_OK;
}

static Status stack(Volume *volume, Series *series, Messages *messages, Error *err) {
  for (int64_t i = 0; i < volume->file_count; i++) {
    DicomFile dicom;
    Status status = dicom_file_read(volume->files[i], &dicom, err);
    if (status == STATUS_OK && dicom.offset) status = add_frames(series, volume, i, &dicom, messages, err);
    free(dicom.positions);
    TRY(status);
    if (dicom.offset) continue;
    free(volume->files[i]);
    volume->files[i] = NULL;
  }
  if (series->count == 0)
    return error_set(err, STATUS_INPUT,
                     "%s holds no DICOM image; give the folder that has the slices themselves", series->path);
  double spacing_mm = 0;
  TRY(order(series, &spacing_mm, err));
  TRY(keep_frames(volume, series, err));
  const double *pixel_mm =
      series->first.numbers[DICOM_PIXEL_SPACING]; /* between rows, then between columns */
  if (*pixel_mm > 0)
    volume_set_scale(&volume->info, (double[]){pixel_mm[1], pixel_mm[0], spacing_mm}, 1e-3, "DICOM header");
  return flat_prepare(volume, series->files > 1 ? "DICOM series" : "DICOM", "the header", err);
}

Status dicom_open(Volume *volume, const char *path, Messages *messages, Error *err) {
  Series series = {.path = path};
  const Status status = stack(volume, &series, messages, err);
  free(series.frames);
  return status;
}
