#include "io/volume/scanner_header.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "io/volume/header.h"

/* The fields to keep, since the same key means other things in other sections. A list ends with NULL. */
typedef struct {
  const char *section; /* how its heading starts */
  const char *keys[12];
} Wanted;

ScannerKind scanner_kind(const char *name) {
  static const char *const EXTENSIONS[] = {[SCANNER_SKYSCAN] = ".log", ".xtekct", ".pcr", ".vgi"};
  for (ScannerKind kind = SCANNER_SKYSCAN; kind <= SCANNER_VGI; kind++)
    if (has_extension(name, EXTENSIONS[kind])) return kind;
  return SCANNER_NONE;
}

static bool starts_with(const char *text, const char *start) {
  return !strncasecmp(text, start, strlen(start));
}

static bool is_wanted(const Wanted *wanted, const char *section, char *line) {
  char *middle = strchr(line, '=');
  bool found = false;
  if (!middle) return false;
  *middle = '\0';
  for (; wanted->section; wanted++)
    for (const char *const *key = wanted->keys; *key && starts_with(section, wanted->section); key++)
      found |= header_same_key(*key, line);
  *middle = '=';
  return found;
}

/* A .vgi groups its sections under lines in braces, and has some for cameras and lights too. */
static Status read_fields(Header *header, const Wanted *wanted, Error *err) {
  const char *group = "{volume", *section = "";
  for (char *line = NULL;;) {
    TRY(header_next_line(header, &line, err));
    if (!line) return STATUS_OK;
    if (*line == '{') group = line, section = "";
    else if (*line == '[') section = line;
    else if (starts_with(group, "{volume") && is_wanted(wanted, section, line))
      TRY(header_add(header, line, '=', err));
  }
}

static Status read_lengths(const Header *header, const char *key, int count, double *lengths, Error *err) {
  bool good = header_numbers(header_get(header, key, ""), count, lengths) == count;
  for (int i = 0; i < count; i++) good &= isnormal(lengths[i]) && lengths[i] > 0;
  return good ? STATUS_OK
              : header_refuse(header, key, count > 1 ? "three numbers such as 0.005" : "a number such as 5.3",
                              err);
}

static Status read_sides(const Header *header, const char *const keys[3], int64_t size[3], Error *err) {
  for (int axis = 0; axis < 3; axis++) {
    TRY(header_integer(header, keys[axis], 1, &size[axis], err));
    if (size[axis] == 0) return header_refuse(header, keys[axis], "a whole number", err);
  }
  return STATUS_OK;
}

static Status read_unit(const Header *header, const char *key, const char *absent, double *unit_m,
                        Error *err) {
  if (unit_lookup(header_get(header, key, absent), DIMENSION_LENGTH, unit_m)) return STATUS_OK;
  return header_refuse(header, key, "a unit of length, such as mm", err);
}

/* The camera's pixel size, and the image's at the axis, are not the voxel's. */
static Status read_skyscan(Header *header, ScannerHeader *scanner, Error *err) {
  static const Wanted WANTED[] = {
      {"[Acquisition]", {"Number Of Files", "Image Pixel Size (um)"}},
      {"[Reconstruction]",
       {"Pixel Size (um)", "Result Image Width (pixels)", "Result Image Height (pixels)", "Sections Count",
        "First Section", "Last Section", "Section to Section Step", "Undersampling factor",
        "Result File Type"}},
      {"[File name convention]", {"Filename Prefix"}},
      {NULL, {NULL}}};
  TRY(read_fields(header, WANTED, err));
  const char *prefix = header_get(header, "Filename Prefix", "");
  if (strcasestr(prefix, "_rec")) snprintf(scanner->prefix, sizeof scanner->prefix, "%s", prefix);
  snprintf(scanner->extension, sizeof scanner->extension, ".%.3s",
           header_get(header, "Result File Type", ""));
  int64_t undersampling = 1;
  double pixel = 0, unscaled = 0;
  TRY(header_integer(header, "Number Of Files", 0, &scanner->projections, err));
  TRY(header_integer(header, "Section to Section Step", 1, &scanner->step, err));
  TRY(header_integer(header, "First Section", 0, &scanner->first, err));
  TRY(header_integer(header, "Last Section", 0, &scanner->last, err));
  TRY(header_integer(header, "Undersampling factor", 1, &undersampling, err));
  TRY(read_lengths(header, "Pixel Size (um)", 1, &pixel, err));
  TRY(read_sides(header, WANTED[1].keys + 1, scanner->size, err));
  header_numbers(header_get(header, "Image Pixel Size (um)", ""), 1, &unscaled);
  if (undersampling > 1 &&
      (scanner->step > 1 || !(fabs(pixel / unscaled / (double)undersampling - 1) < 0.02)))
    return error_set(
        err, STATUS_INPUT,
        "%s does not show whether its pixel size of %g um and its step allow for the undersampling",
        header->path, pixel);
  memcpy(scanner->spacing, (double[]){pixel, pixel, pixel * (double)scanner->step}, sizeof scanner->spacing);
  scanner->unit_m = 1e-6;
  return STATUS_OK;
}

static Status read_nikon(Header *header, ScannerHeader *scanner, Error *err) {
  static const Wanted WANTED[] = {
      {"[XTekCT]",
       {"VoxelsX", "VoxelsY", "VoxelsZ", "VoxelSizeX", "VoxelSizeY", "VoxelSizeZ", "Units", "Projections"}},
      {NULL, {NULL}}};
  TRY(read_fields(header, WANTED, err));
  TRY(header_integer(header, "Projections", 0, &scanner->projections, err));
  for (int axis = 0; axis < 3; axis++)
    TRY(read_lengths(header, WANTED->keys[3 + axis], 1, &scanner->spacing[axis], err));
  TRY(read_sides(header, WANTED->keys, scanner->size, err));
  return read_unit(header, "Units", "mm", &scanner->unit_m, err);
}

static const Wanted PHOENIX[] = {
    {"[VolumeData]", {"Volume_SizeX", "Volume_SizeY", "Volume_SizeZ", "VoxelSizeRec", "Format", "VOL_File"}},
    {"[Reconstruction Settings]", {"LastImage"}},
    {NULL, {NULL}}};

static Status read_phoenix(Header *header, ScannerHeader *scanner, Error *err) {
  TRY(read_fields(header, PHOENIX, err));
  TRY(header_integer(header, "LastImage", 0, &scanner->projections, err));
  TRY(read_lengths(header, "VoxelSizeRec", 1, scanner->spacing, err));
  scanner->spacing[1] = scanner->spacing[2] = scanner->spacing[0];
  scanner->unit_m = 1e-3;
  return read_sides(header, PHOENIX->keys, scanner->size, err);
}

static Status read_vgi(Header *header, ScannerHeader *scanner, Error *err) {
  static const Wanted WANTED[] = {
      {"[representation]", {"size"}}, {"[geometry]", {"resolution", "unit"}}, {NULL, {NULL}}};
  TRY(read_fields(header, WANTED, err));
  TRY(read_lengths(header, "resolution", 3, scanner->spacing, err));
  TRY(header_size(header, "", "size", scanner->size, err));
  return read_unit(header, "unit", "", &scanner->unit_m, err);
}

Status scanner_header_read(const char *path, ScannerKind kind, ScannerHeader *scanner, Error *err) {
  static Status (*const READERS[])(Header *, ScannerHeader *, Error *) = {
      [SCANNER_SKYSCAN] = read_skyscan, read_nikon, read_phoenix, read_vgi};
  const char *name = basename(path);
  *scanner =
      (ScannerHeader){kind, .doubtful = kind == SCANNER_SKYSCAN && !strcasestr(name, "_rec"), .step = 1};
  snprintf(scanner->name, sizeof scanner->name, "%s", name);
  Header header;
  Status status = header_load(&header, path, &scanner->problem);
  header.path = name;
  if (status == STATUS_OK) status = READERS[kind](&header, scanner, &scanner->problem);
  free(header.text);
  return status == STATUS_MACHINE ? error_set(err, status, "%s", scanner->problem.message) : STATUS_OK;
}

/* The header names the file where it lay on the scanner's computer. */
static void set_name(ScannerData *data, const char *place) {
  const char *name = basename(place), *backslash = strrchr(name, '\\');
  snprintf(data->name, sizeof data->name, "%s", backslash ? backslash + 1 : name);
}

static Status read_phoenix_data(Header *header, ScannerData *data, Error *err) {
  static const TypeName TYPES[] = {
      {"5", SCALAR_UINT16}, {"10", SCALAR_FLOAT32}, {"1", SCALAR_UINT8}, {NULL, SCALAR_UNSTATED}};
  TRY(read_fields(header, PHOENIX, err));
  set_name(data, header_get(header, "VOL_File", ""));
  TRY(read_sides(header, PHOENIX->keys, data->size, err));
  return header_type(header, "Format", TYPES, &data->type, err);
}

static Status read_vgi_data(Header *header, ScannerData *data, Error *err) {
  static const Wanted WANTED[] = {
      {"[file", {"Name", "FileFormat", "Size", "Datatype", "BitsPerElement", "SkipHeader", "Endian"}},
      {NULL, {NULL}}};
  TRY(read_fields(header, WANTED, err));
  set_name(data, header_get(header, "Name", ""));
  if (strcasecmp(header_get(header, "FileFormat", "raw"), "raw") != 0)
    return header_refuse(header, "FileFormat", "raw; for slices, give their folder", err);
  TRY(header_size(header, "", "Size", data->size, err));
  TRY(header_integer(header, "SkipHeader", 0, &data->flat.offset, err));
  if (starts_with(header_get(header, "Endian", ""), "big")) data->flat.endian = ENDIAN_BIG;
  const char *kind = header_get(header, "Datatype", "");
  const char *stem = header_same_key(kind, "unsigned integer")                                     ? "uint"
                     : header_same_key(kind, "float")                                              ? "float"
                     : header_same_key(kind, "signed integer") || header_same_key(kind, "integer") ? "int"
                                                                                                   : NULL;
  if (!stem) return header_refuse(header, "Datatype", "unsigned integer, signed integer or float", err);
  char name[24];
  snprintf(name, sizeof name, "%s%.8s", stem, header_get(header, "BitsPerElement", ""));
  for (data->type = SCALAR_UINT8; data->type <= SCALAR_FLOAT64; data->type++)
    if (!strcmp(name, SCALAR_NAMES[data->type])) return STATUS_OK;
  return header_refuse(header, "BitsPerElement", "8, 16, 32 or 64", err);
}

Status scanner_data_read(const char *path, ScannerKind kind, ScannerData *data, Error *err) {
  *data = (ScannerData){.flat.endian = ENDIAN_LITTLE};
  Header header;
  Status status = header_load(&header, path, err);
  if (status == STATUS_OK)
    status = (kind == SCANNER_VGI ? read_vgi_data : read_phoenix_data)(&header, data, err);
  free(header.text);
  return status;
}

/* The extension after the first `length` characters of `prefix` and a number; or NULL. */
static const char *after_number(const char *name, const char *prefix, size_t length) {
  if (length == 0 || strncasecmp(name, prefix, length) != 0) return NULL;
  const char *end = name + length + strspn(name + length, "0123456789");
  return end > name + length && end == strrchr(name, '.') ? end : NULL;
}

/* Slices that were renamed together with their log still begin as it does. */
int scanner_claim(const ScannerHeader *scanner, const char *name) {
  if (scanner->kind != SCANNER_SKYSCAN) return 0;
  const char *extension = after_number(name, scanner->prefix, strlen(scanner->prefix));
  if (!extension && !scanner->doubtful)
    extension = after_number(name, scanner->name, strlen(scanner->name) - strlen(".log"));
  return extension ? 1 + starts_with(extension, scanner->extension) : 0;
}
