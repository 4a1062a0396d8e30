/* NRRD (.nrrd, .nhdr), the header format of Teem and 3D Slicer. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "io/paths.h"
#include "io/volume/flat.h"
#include "io/volume/header.h"

static const TypeName TYPES[] = {
#define X(enumerator, name, type) {#name, enumerator}, {#type, enumerator},
    SCALAR_TYPES(X)
#undef X
        {"uchar", SCALAR_UINT8},
    {"unsigned char", SCALAR_UINT8},
    {"signed char", SCALAR_INT8},
    {"ushort", SCALAR_UINT16},
    {"unsigned short", SCALAR_UINT16},
    {"unsigned short int", SCALAR_UINT16},
    {"short", SCALAR_INT16},
    {"short int", SCALAR_INT16},
    {"signed short", SCALAR_INT16},
    {"signed short int", SCALAR_INT16},
    {"uint", SCALAR_UINT32},
    {"unsigned int", SCALAR_UINT32},
    {"int", SCALAR_INT32},
    {"signed int", SCALAR_INT32},
    {"ulonglong", SCALAR_UINT64},
    {"unsigned long long", SCALAR_UINT64},
    {"unsigned long long int", SCALAR_UINT64},
    {"longlong", SCALAR_INT64},
    {"long long int", SCALAR_INT64},
    {"signed long long", SCALAR_INT64},
    {"signed long long int", SCALAR_INT64},
    {NULL, SCALAR_UNSTATED}};

/* Attached samples follow the first empty line. A header named .nhdr has none, so it may have gaps. */
static Status read_fields(Header *header, Error *err) {
  const bool detached = has_extension(header->path, ".nhdr");
  char *line = NULL;
  TRY(header_next_line(header, &line, err));
  if (!line || strncasecmp(line, "NRRD000", 7) != 0)
    return error_set(err, STATUS_INPUT, "%s is not a NRRD file: its first line should be like NRRD0004",
                     header->path);
  while (!header_is_list(header_get(header, "data file", ""))) {
    TRY(header_next_line(header, &line, err));
    if (!line || (!*line && !detached)) break;
    const char *colon = strchr(line, ':');
    const bool custom = colon && colon[1] == '=';
    if (*line && *line != '#' && !custom) TRY(header_add(header, line, ':', err));
  }
  return STATUS_OK;
}

static Status read_layout(const Header *header, ScalarType type, FlatLayout *flat, Error *err) {
  const char *encoding = header_get(header, "encoding", ""), *endian = header_get(header, "endian", "");
  flat->compressed = !strcasecmp(encoding, "gzip") || !strcasecmp(encoding, "gz");
  if (!flat->compressed && strcasecmp(encoding, "raw") != 0)
    return header_refuse(header, "encoding", "raw or gzip", err);
  flat->endian = !strcasecmp(endian, "big") ? ENDIAN_BIG : ENDIAN_LITTLE;
  if (scalar_bytes(type) > 1 && flat->endian != ENDIAN_BIG && strcasecmp(endian, "little") != 0)
    return header_refuse(header, "endian", "little or big", err);
  int64_t lines = 0, bytes = 0;
  TRY(header_integer(header, "line skip", 0, &lines, err));
  TRY(header_integer(header, "byte skip", -1, &bytes, err));
  if (lines > 0 && bytes >= 0) return header_refuse(header, "line skip", "0; give 'byte skip' instead", err);
  if (bytes < 0 && flat->compressed) return header_refuse(header, "byte skip", "0 or more with gzip", err);
  flat->at_end = bytes < 0;
  if (bytes > 0) *(flat->compressed ? &flat->skip : &flat->offset) = bytes;
  const char *kinds = header_get(header, "kinds", "");
  if (strcasestr(kinds, "color") || strcasestr(kinds, "vector"))
    return header_refuse(header, "kinds", "'domain' for each axis: save one channel as grey", err);
  return STATUS_OK;
}

/* The components of up to three vectors such as "(5,0,0) (0,5,0)". Returns their count, or -1. */
static int read_vectors(const char *text, double vectors[9]) {
  int count = 0;
  for (text += strspn(text, " \t"); *text == '(' && count < 3; text += 1 + strspn(text + 1, " \t")) {
    for (int i = 0; i < 3 && *text == (i ? ',' : '('); i++) {
      char *end = NULL;
      vectors[3 * count + i] = strtod(text + 1, &end);
      text = end + strspn(end, " \t");
    }
    if (*text != ')') return -1;
    count++;
  }
  return *text ? -1 : count;
}

/* The size in metres of each unit in a list such as "um" "um" "um"; NaN where it is no length. */
static void unit_factors(const char *text, double factors[3]) {
  for (int axis = 0; axis < 3; axis++) {
    text += strspn(text, " \t\"");
    const size_t length = strcspn(text, " \t\"");
    char name[24];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    text += length;
    if (!unit_lookup(name, DIMENSION_LENGTH, &factors[axis])) factors[axis] = NAN;
  }
}

/* 'space units' belong to the components of each direction, and 'units' to the axes of the array. */
static Status read_spacing(const Header *header, VolumeInfo *info, Error *err) {
  const char *directions = header_get(header, "space directions", NULL);
  const char *text = directions ? directions : header_get(header, "spacings", "");
  double spacing[3] = {0}, edges_m[3] = {0}, vectors[9] = {0}, vectors_m[9], factors[3];
  if ((directions ? read_vectors(text, vectors) : header_numbers(text, 3, spacing)) < 2) {
    if (*text)
      snprintf(info->voxel_remark, sizeof info->voxel_remark, "its spacing, '%.60s', is unreadable", text);
    return STATUS_OK;
  }
  const char *space_units = header_get(header, "space units", NULL),
             *units = header_get(header, "units", NULL);
  const bool by_component = space_units && (directions || !units);
  unit_factors(by_component ? space_units : units ? units : "", factors);
  for (int i = 0; i < 9; i++) {
    const int axis = i / 3;
    if (!directions && i % 3 == axis) vectors[i] = spacing[axis];
    vectors_m[i] = vectors[i] == 0 ? 0 : vectors[i] * factors[by_component ? i % 3 : axis];
    if (directions) spacing[axis] = hypot(spacing[axis], vectors[i]);
    edges_m[axis] = hypot(edges_m[axis], vectors_m[i]);
  }
  volume_set_spacing(info, spacing, edges_m, "NRRD header");
  return header_check_angles(header, "space directions", info->voxel_m[2] > 0 ? vectors_m : vectors, err);
}

static Status parse(Header *header, Volume *volume, Error *err) {
  TRY(read_fields(header, err));
  TRY(header_size(header, "dimension", "sizes", volume->info.size, err));
  TRY(header_type(header, "type", TYPES, &volume->info.type, err));
  TRY(read_layout(header, volume->info.type, &volume->flat, err));
  TRY(read_spacing(header, &volume->info, err));
  const bool detached = header_get(header, "data file", NULL) || has_extension(header->path, ".nhdr");
  TRY(detached ? header_add_files(header, "data file", volume, err) : header_attach(header, volume, err));
  return flat_prepare(volume, "NRRD", "the header", err);
}

Status nrrd_open(Volume *volume, const char *path, Error *err) {
  return header_open(volume, path, parse, NULL, err);
}
