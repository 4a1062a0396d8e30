#include "io/volume/header.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/order.h"
#include "io/paths.h"
#include "io/text_file.h"

Status header_load(Header *header, const char *path, Error *err) {
  *header = (Header){.path = path, .text = calloc(HEADER_BYTE_LIMIT + 1, 1)};
  if (!header->text) return error_memory(err, "the header");
  size_t length = 0;
  TRY(file_read_start(path, header->text, HEADER_BYTE_LIMIT, &length, err));
  header->length = (int64_t)length;
  if (!memcmp(header->text, "\xef\xbb\xbf", 3)) header->position = 3; /* a byte order mark */
  return STATUS_OK;
}

Status header_open(Volume *volume, const char *path, Status (*parse)(Header *, Volume *, Error *),
                   Messages *messages, Error *err) {
  Header header;
  Status status = header_load(&header, path, err);
  header.messages = messages;
  if (status == STATUS_OK) status = parse(&header, volume, err);
  free(header.text);
  return status;
}

static char *trim(char *text) {
  while (isspace((unsigned char)*text)) text++;
  for (size_t n = strlen(text); n > 0 && isspace((unsigned char)text[n - 1]); n--) text[n - 1] = '\0';
  return text;
}

Status header_next_line(Header *header, char **line, Error *err) {
  char *start = header->text + header->position, *end = start + strcspn(start, "\r\n");
  const bool last = end == header->text + header->length;
  *line = NULL;
  header->line++;
  if (last && header->length == HEADER_BYTE_LIMIT)
    return error_set(err, STATUS_INPUT, "the header of %s is longer than %d MiB", header->path,
                     HEADER_BYTE_LIMIT >> 20);
  if (!last && *end == '\0')
    return error_set(err, STATUS_INPUT,
                     "line %d of %s is not plain text; a header must be saved as ASCII or UTF-8, not UTF-16",
                     header->line, header->path);
  if (last && end == start) return STATUS_OK;
  const size_t returns = header->bare_cr ? 0 : strspn(end, "\r");
  if (header->line == 1) header->bare_cr = end[returns] != '\n';
  header->position = end - header->text + !last + (end[returns] == '\n' ? (int64_t)returns : 0);
  *end = '\0';
  *line = trim(start);
  return STATUS_OK;
}

bool header_same_key(const char *a, const char *b) {
  for (;; a++, b++) {
    while (isspace((unsigned char)*a)) a++;
    while (isspace((unsigned char)*b)) b++;
    if (tolower((unsigned char)*a) != tolower((unsigned char)*b)) return false;
    if (!*a) return true;
  }
}

const char *header_get(const Header *header, const char *key, const char *absent) {
  for (int i = 0; i < header->field_count; i++)
    if (header_same_key(header->fields[i].key, key)) return header->fields[i].value;
  return absent;
}

Status header_add(Header *header, char *line, char separator, Error *err) {
  char *middle = strchr(line, separator);
  if (!middle)
    return error_set(err, STATUS_INPUT, "line %d of %s, '%.60s', is not of the form 'key%s value'",
                     header->line, header->path, line, separator == '=' ? " =" : ":");
  *middle = '\0';
  const char *key = trim(line), *value = trim(middle + 1), *earlier = header_get(header, key, value);
  if (strcmp(earlier, value) != 0 && !header_same_key(key, "Comment"))
    return error_set(err, STATUS_INPUT, "%s gives %.60s twice, as '%.60s' and '%.60s'; keep one",
                     header->path, key, earlier, value);
  if (header->field_count == HEADER_FIELD_LIMIT)
    return error_set(err, STATUS_INPUT, "%s has more than %d fields", header->path, HEADER_FIELD_LIMIT);
  header->fields[header->field_count].key = key;
  header->fields[header->field_count++].value = value;
  return STATUS_OK;
}

Status header_refuse(const Header *header, const char *key, const char *expected, Error *err) {
  const char *value = header_get(header, key, NULL);
  if (!value)
    return error_set(err, STATUS_INPUT, "%s has no '%s' line; it should be %s", header->path, key, expected);
  return error_set(err, STATUS_INPUT, "%s has '%s' as '%.80s'; it should be %s", header->path, key, value,
                   expected);
}

int header_numbers(const char *text, int capacity, double *numbers) {
  for (int count = 0;; count++) {
    text += strspn(text, " \t");
    if (!*text) return count;
    char *end = NULL;
    const double number = strtod(text, &end);
    if (end == text || count == capacity || (*end && !isspace((unsigned char)*end))) return -1;
    numbers[count] = number;
    text = end;
  }
}

static bool is_whole(double number, int64_t low) {
  return number >= (double)low && number < 0x1p53 && number == floor(number);
}

Status header_integer(const Header *header, const char *key, int64_t low, int64_t *value, Error *err) {
  const char *text = header_get(header, key, NULL);
  double number = 0;
  if (!text) return STATUS_OK;
  if (header_numbers(text, 1, &number) != 1 || !is_whole(number, low))
    return header_refuse(header, key, "a whole number", err);
  *value = (int64_t)number;
  return STATUS_OK;
}

Status header_type(const Header *header, const char *key, const TypeName *names, ScalarType *type,
                   Error *err) {
  for (const TypeName *known = names; known->name; known++) {
    *type = known->type;
    if (header_same_key(known->name, header_get(header, key, ""))) return STATUS_OK;
  }
  char expected[96];
  snprintf(expected, sizeof expected, "a type of integer or float, such as %s", names->name);
  return header_refuse(header, key, expected, err);
}

Status header_size(const Header *header, const char *count_key, const char *sizes_key, int64_t size[3],
                   Error *err) {
  int64_t axes = 3;
  TRY(header_integer(header, count_key, 0, &axes, err));
  if (axes != 2 && axes != 3) return header_refuse(header, count_key, "3: one channel at one time", err);
  double sides[3] = {1, 1, 1};
  const int count = header_numbers(header_get(header, sizes_key, ""), 3, sides);
  for (int axis = 0; axis < 3; axis++) {
    if (count != axes || !is_whole(sides[axis], 1))
      return header_refuse(header, sizes_key, "the number of voxels along each axis, with spaces between",
                           err);
    size[axis] = (int64_t)sides[axis];
  }
  return STATUS_OK;
}

bool header_is_list(const char *name) {
  return !strncasecmp(name, "LIST", 4) &&
         (name[4] == '\0' || (name[4] == ' ' && isdigit((unsigned char)name[5])));
}

static Status add_file(const Header *header, const char *name, Volume *volume, Error *err) {
  const size_t length = strlen(name);
  char bare[PATH_MAX], path[PATH_MAX];
  const bool quoted = length > 2 && name[0] == '"' && name[length - 1] == '"';
  snprintf(bare, sizeof bare, "%.*s", (int)length - 2 * quoted, name + quoted);
  TRY(path_from(header->path, bare, path, err));
  return volume_add_file(volume, path, err);
}

Status header_add_files(Header *header, const char *key, Volume *volume, Error *err) {
  const char *name = header_get(header, key, "");
  if (!*name || (strchr(name, '%') && isdigit((unsigned char)name[strlen(name) - 1]) && strchr(name, ' ')))
    return header_refuse(header, key, "the name of one file, or LIST and then a line for each slice", err);
  if (!header_is_list(name)) return add_file(header, name, volume, err);
  for (;;) {
    char *line = NULL;
    TRY(header_next_line(header, &line, err));
    if (!line) break;
    if (*line) TRY(add_file(header, line, volume, err));
  }
  if (volume->file_count == volume->info.size[2]) return STATUS_OK;
  return error_set(err, STATUS_INPUT, "%s lists %" PRId64 " files for %" PRId64 " slices; each needs its own",
                   header->path, volume->file_count, volume->info.size[2]);
}

Status header_attach(const Header *header, Volume *volume, Error *err) {
  volume->flat.offset += header->position;
  volume->flat.spare_bytes = 2; /* a final line end */
  return volume_add_file(volume, header->path, err);
}

static double dot(const double *a, const double *b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Status header_check_angles(const Header *header, const char *key, const double directions[9], Error *err) {
  static const double COSINE_LIMIT =
      0.005; /* 0.3 degrees, which allows for numbers rounded to three digits */
  for (size_t axis = 0; axis < 3; axis++) {
    const double *a = directions + 3 * axis, *b = directions + 3 * ((axis + 1) % 3);
    const double cosine = dot(a, b) / sqrt(dot(a, a)) / sqrt(dot(b, b));
    if (fabs(cosine) > COSINE_LIMIT)
      return error_set(err, STATUS_INPUT,
                       "the grid of %s is sheared: by its '%s', the axes %c and %c meet at %.1f degrees; "
                       "resample it onto axes at right angles (in 3D Slicer: Crop Volume)",
                       header->path, key, "xyz"[axis], "yzx"[axis], acos(clamp(cosine, -1, 1)) * 180 / M_PI);
  }
  return STATUS_OK;
}
