/* The uniform lattices of Amira and Avizo (.am): grey volumes and label fields. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "io/volume/flat.h"
#include "io/volume/header.h"

#define SPACES " \t\r\n,"

static const TypeName TYPES[] = {
    {"byte", SCALAR_UINT8},     {"ubyte", SCALAR_UINT8}, {"sbyte", SCALAR_INT8}, {"ushort", SCALAR_UINT16},
    {"short", SCALAR_INT16},    {"uint", SCALAR_UINT32}, {"int", SCALAR_INT32},  {"float", SCALAR_FLOAT32},
    {"double", SCALAR_FLOAT64}, {NULL, SCALAR_UNSTATED}};

typedef struct {
  char text[48];
} Word;

/* What the header declares. Only the first field's data is read. */
typedef struct {
  double bounds[6], unit_m;
  Word grid, type, name, coding;
  int fields;
} Lattice;

/* A bracket, a name, a number, or a string without its quotes. Comments and commas are passed over. */
static Word next_word(const char **text) {
  const char *c = *text + strspn(*text, SPACES);
  while (*c == '#') c += strcspn(c, "\r\n"), c += strspn(c, SPACES);
  const bool quoted = *c == '"';
  const char *start = c + quoted;
  if (quoted)
    for (c++; *c && *c != '"';) c += *c == '\\' && c[1] ? 2 : 1;
  else c += *c && strchr("{}()", *c) ? 1 : strcspn(c, SPACES "{}()\"");
  Word word;
  snprintf(word.text, sizeof word.text, "%.*s", (int)(c - start), start);
  *text = c + (quoted && *c);
  return word;
}

static bool is(Word word, const char *text) {
  return !strcmp(word.text, text);
}

/* Moves on only if the next word is the one expected. */
static bool takes(const char **text, const char *expected) {
  const char *after = *text;
  if (!is(next_word(&after), expected)) return false;
  *text = after;
  return true;
}

static int64_t next_count(const char **text) {
  return strtoll(next_word(text).text, NULL, 10);
}

/* From within the opening brace to past the closing one. Materials and history lie in inner blocks. */
static void read_parameters(const char **text, Lattice *lattice) {
  bool in_units = false;
  for (int depth = 1; depth > 0 && **text;) {
    const Word word = next_word(text);
    depth += is(word, "{") - is(word, "}");
    if (depth == 1) in_units = is(word, "Units");
    if (depth == 1 && is(word, "CoordType")) lattice->grid = next_word(text);
    if (depth == 1 && is(word, "BoundingBox")) {
      char line[256];
      snprintf(line, sizeof line, "%.*s", (int)strcspn(*text, "\r\n}"), *text);
      char *comma = strstr(line, ", ") ? strstr(line, ", ") : strrchr(line, ',');
      if (comma) *comma = '\0';
      if (header_numbers(line, 6, lattice->bounds) != 6) memset(lattice->bounds, 0, sizeof lattice->bounds);
    }
    if (depth == 2 && in_units && is(word, "Coordinates") &&
        !unit_lookup(next_word(text).text, DIMENSION_LENGTH, &lattice->unit_m))
      lattice->unit_m = 0;
  }
}

/* From within the brace of "Lattice { byte Labels } @1(HxByteRLE,6113)". */
static void read_field(const char **text, Lattice *lattice, FlatLayout *flat) {
  const Word type = next_word(text), name = takes(text, "}") ? (Word){""} : next_word(text);
  takes(text, "}");
  takes(text, "=");
  lattice->fields++;
  if (!is(next_word(text), "@1")) return;
  lattice->type = type;
  lattice->name = name;
  if (!takes(text, "(")) return;
  lattice->coding = next_word(text);
  flat->compressed = true;
  if (is(lattice->coding, "HxByteRLE")) flat->run_bytes = next_count(text);
}

/* Returns where the samples begin, or NULL. */
static const char *read_declarations(const char *text, Lattice *lattice, Volume *volume) {
  while (*text) {
    const Word word = next_word(&text);
    if (is(word, "@1") && (*text == '\n' || *text == '\r')) return text + (strncmp(text, "\r\n", 2) ? 1 : 2);
    if (is(word, "define") && takes(&text, "Lattice"))
      for (int axis = 0; axis < 3; axis++) volume->info.size[axis] = next_count(&text);
    else if (is(word, "Parameters") && takes(&text, "{")) read_parameters(&text, lattice);
    else if (is(word, "Lattice") && takes(&text, "{")) read_field(&text, lattice, &volume->flat);
  }
  return NULL;
}

static Status check_lattice(const Lattice *lattice, const char *path, Volume *volume, Error *err) {
  if (!*lattice->type.text)
    return error_set(
        err, STATUS_INPUT,
        "%s does not start its data with a Lattice, so it is no volume; save the image or its label field",
        path);
  if (!is(lattice->grid, "uniform"))
    return error_set(err, STATUS_INPUT, "%s has %s coordinates; resample it onto a uniform lattice", path,
                     lattice->grid.text);
  if (lattice->fields > 1 && !is(lattice->name, "Labels"))
    return error_set(err, STATUS_INPUT, "%s holds %d fields; save the one that is wanted", path,
                     lattice->fields);
  if (volume->flat.compressed && !is(lattice->coding, "HxZip") && volume->flat.run_bytes <= 0)
    return error_set(err, STATUS_INPUT, "%s is coded as '%s'; save it as plain binary, or with ZIP or RLE",
                     path, lattice->coding.text);
  const TypeName *known = TYPES;
  while (known->name && !is(lattice->type, known->name)) known++;
  volume->info.type = known->type;
  if (known->name) return STATUS_OK;
  return error_set(err, STATUS_INPUT, "%s holds %s, and a scan has one number a voxel; save one channel",
                   path, lattice->type.text);
}

/* The bounding box runs from the centre of the first voxel to that of the last. */
static void read_spacing(const Lattice *lattice, VolumeInfo *info) {
  double spacing[3] = {0};
  for (size_t axis = 0; axis < 3; axis++)
    if (info->size[axis] > 1)
      spacing[axis] =
          (lattice->bounds[2 * axis + 1] - lattice->bounds[2 * axis]) / (double)(info->size[axis] - 1);
  if (spacing[0] > 0) volume_set_scale(info, spacing, lattice->unit_m, "Amira header");
}

static Status parse(Header *header, Volume *volume, Error *err) {
  char format[96];
  snprintf(format, sizeof format, "%.*s", (int)strcspn(header->text, "\r\n"), header->text);
  if (!strstr(format, "BINARY"))
    return error_set(err, STATUS_INPUT, "%s is an Amira file in text; save it as binary", header->path);
  volume->flat.endian = strstr(format, "LITTLE-ENDIAN") ? ENDIAN_LITTLE : ENDIAN_BIG;
  Lattice lattice = {.grid = {"uniform"}};
  const char *samples = read_declarations(header->text, &lattice, volume);
  if (!samples)
    return error_set(
        err, STATUS_INPUT,
        "%s has no line '@1' to start its data in its first %d MiB; the file is truncated or damaged",
        header->path, HEADER_BYTE_LIMIT >> 20);
  TRY(check_lattice(&lattice, header->path, volume, err));
  read_spacing(&lattice, &volume->info);
  header->position = samples - header->text;
  TRY(header_attach(header, volume, err));
  volume->flat.spare_bytes = lattice.fields > 1 ? INT64_MAX : 4; /* the other fields, or two line ends */
  return flat_prepare(volume, "Amira", "the header", err);
}

Status amira_open(Volume *volume, const char *path, Error *err) {
  return header_open(volume, path, parse, NULL, err);
}
