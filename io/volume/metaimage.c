/* MetaImage (.mhd, .mha), the header format of ITK. */
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "io/volume/flat.h"
#include "io/volume/header.h"

/* MET_LONG is four bytes on every system. */
static const TypeName TYPES[] = {
    {"MET_UCHAR", SCALAR_UINT8},     {"MET_CHAR", SCALAR_INT8},     {"MET_USHORT", SCALAR_UINT16},
    {"MET_SHORT", SCALAR_INT16},     {"MET_UINT", SCALAR_UINT32},   {"MET_INT", SCALAR_INT32},
    {"MET_ULONG", SCALAR_UINT32},    {"MET_LONG", SCALAR_INT32},    {"MET_ULONG_LONG", SCALAR_UINT64},
    {"MET_LONG_LONG", SCALAR_INT64}, {"MET_FLOAT", SCALAR_FLOAT32}, {"MET_DOUBLE", SCALAR_FLOAT64},
    {NULL, SCALAR_UNSTATED}};

static bool is_local(const Header *header) {
  return !strcasecmp(header_get(header, "ElementDataFile", ""), "LOCAL");
}

/* Whether a line starts with a key that says how to read the samples. */
static bool is_field(const char *line) {
  static const char *const STARTS[] = {"ObjectType",      "NDims",          "DimSize",    "Element",
                                       "BinaryData",      "CompressedData", "HeaderSize", "DistanceUnits",
                                       "TransformMatrix", "Offset"};
  for (size_t i = 0; i < sizeof STARTS / sizeof *STARTS; i++)
    if (!strncasecmp(line, STARTS[i], strlen(STARTS[i]))) return true;
  return false;
}

/* Stops where the samples, or the list of their files, begin. The format ends a header at ElementDataFile,
 * and programs such as pnextract keep their commands below it. Fields that stand there still count. */
static Status read_fields(Header *header, Error *err) {
  const char *command = NULL;
  int commands = 0;
  while (!is_local(header) && !header_is_list(header_get(header, "ElementDataFile", ""))) {
    char *line = NULL;
    TRY(header_next_line(header, &line, err));
    if (!line) break;
    if (!*line || *line == '#' || !strncmp(line, "//", 2)) continue;
    if (is_field(line) || !header_get(header, "ElementDataFile", NULL))
      TRY(header_add(header, line, '=', err));
    else if (commands++ == 0) command = line;
  }
  if (command) messages_add(header->messages, MESSAGE_HEADER_COMMANDS, commands, command);
  return STATUS_OK;
}

/* A missing key leaves *flag alone. */
static Status read_flag(const Header *header, const char *key, bool *flag, Error *err) {
  const char *text = header_get(header, key, NULL);
  if (!text) return STATUS_OK;
  *flag = !strcasecmp(text, "true") || !strcmp(text, "1");
  if (*flag || !strcasecmp(text, "false") || !strcmp(text, "0")) return STATUS_OK;
  return header_refuse(header, key, "True or False", err);
}

static Status read_layout(const Header *header, FlatLayout *flat, Error *err) {
  bool binary = true, big = false;
  int64_t channels = 1, skipped = 0;
  TRY(read_flag(header, "BinaryData", &binary, err));
  if (!binary) return header_refuse(header, "BinaryData", "True: samples written as text are not read", err);
  TRY(header_integer(header, "ElementNumberOfChannels", 1, &channels, err));
  if (channels > 1)
    return header_refuse(header, "ElementNumberOfChannels", "1: save one channel as grey", err);
  TRY(read_flag(header, "ElementByteOrderMSB", &big, err));
  bool also_big = big;
  TRY(read_flag(header, "BinaryDataByteOrderMSB", &also_big, err));
  if (big != also_big && header_get(header, "ElementByteOrderMSB", NULL))
    return header_refuse(header, "BinaryDataByteOrderMSB", "the same as ElementByteOrderMSB", err);
  flat->endian = also_big ? ENDIAN_BIG : ENDIAN_LITTLE;
  TRY(read_flag(header, "CompressedData", &flat->compressed, err));
  TRY(header_integer(header, "HeaderSize", -1, &skipped, err));
  flat->at_end = skipped < 0 && !flat->compressed;
  flat->offset = skipped > 0 ? skipped : 0;
  return STATUS_OK;
}

/* Most files give no unit: millimetres are the habit in medicine, micrometres or metres for rocks. */
static Status read_spacing(const Header *header, VolumeInfo *info, Error *err) {
  const char *text = header_get(header, "ElementSpacing", header_get(header, "ElementSize", ""));
  double spacing[3] = {0}, factor = 0, directions[9];
  if (!unit_lookup(header_get(header, "DistanceUnits", ""), DIMENSION_LENGTH, &factor)) factor = 0;
  if (header_numbers(text, 3, spacing) >= 2)
    volume_set_spacing(info, spacing,
                       (double[]){spacing[0] * factor, spacing[1] * factor, spacing[2] * factor},
                       "MetaImage header");
  else if (*text)
    snprintf(info->voxel_remark, sizeof info->voxel_remark, "its spacing, '%.60s', is unreadable", text);
  static const char *const MATRIX_KEYS[] = {"TransformMatrix", "Orientation", "Rotation"};
  for (int i = 0; i < 3; i++)
    if (header_numbers(header_get(header, MATRIX_KEYS[i], ""), 9, directions) == 9)
      TRY(header_check_angles(header, MATRIX_KEYS[i], directions, err));
  return STATUS_OK;
}

static Calibration read_calibration(const Header *header) {
  double offset = 0, slope = 1;
  header_numbers(header_get(header, "ElementToIntensityFunctionOffset", ""), 1, &offset);
  header_numbers(header_get(header, "ElementToIntensityFunctionSlope", ""), 1, &slope);
  return calibration_line(offset, slope);
}

static Status parse(Header *header, Volume *volume, Error *err) {
  TRY(read_fields(header, err));
  TRY(header_size(header, "NDims", "DimSize", volume->info.size, err));
  TRY(header_type(header, "ElementType", TYPES, &volume->info.type, err));
  TRY(read_layout(header, &volume->flat, err));
  TRY(read_spacing(header, &volume->info, err));
  volume->info.calibration = read_calibration(header);
  if (is_local(header) && volume->flat.offset > 0) /* HeaderSize counts from the start of the file */
    volume->flat.offset -= header->position;
  TRY(is_local(header) ? header_attach(header, volume, err)
                       : header_add_files(header, "ElementDataFile", volume, err));
  return flat_prepare(volume, "MetaImage", "the header", err);
}

Status metaimage_open(Volume *volume, const char *path, Messages *messages, Error *err) {
  return header_open(volume, path, parse, messages, err);
}
