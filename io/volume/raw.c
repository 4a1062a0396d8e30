#include "io/volume/raw.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/volume/bytes.h"
#include "io/volume/flat.h"
#include "io/volume/raw_probe.h"

#define SEPARATORS "_-. ()[],"

static bool is_word(const char *word, size_t length, const char *text) {
  return strlen(text) == length && !strncasecmp(word, text, length);
}

/* Such as 400x400x400, which letters may precede. */
static bool read_shape(const char *word, size_t length, int64_t size[3]) {
  const char *c = word + strcspn(word, "0123456789" SEPARATORS);
  for (int axis = 0; axis < 3; axis++) {
    if (axis > 0 && *c != 'x' && *c != 'X') return false;
    c += axis > 0;
    const size_t digits = strspn(c, "0123456789");
    if (digits == 0) return false;
    size[axis] = strtoll(c, NULL, 10);
    c += digits;
  }
  return c == word + length;
}

RawLayout raw_layout_of_name(const char *name) {
  RawLayout layout = {.type = SCALAR_UNSTATED};
  int shapes = 0, types = 0, orders = 0;
  for (const char *word = name; *word; word += strspn(word, SEPARATORS)) {
    const size_t length = strcspn(word, SEPARATORS);
    int64_t size[3];
    if (read_shape(word, length, size) && shapes++ == 0) memcpy(layout.size, size, sizeof size);
    for (ScalarType type = SCALAR_UINT8; type <= SCALAR_FLOAT64; type++)
      if (is_word(word, length, SCALAR_NAMES[type])) layout.type = type, types++;
    /* Only after the type, since Be is also an element. */
    if (types && is_word(word, length, "le")) layout.endian = ENDIAN_LITTLE, orders++;
    if (types && is_word(word, length, "be")) layout.endian = ENDIAN_BIG, orders++;
    word += length;
  }
  if (shapes > 1) memset(layout.size, 0, sizeof layout.size);
  if (types > 1) layout.type = SCALAR_UNSTATED;
  if (orders > 1) layout.endian = ENDIAN_UNSTATED;
  return layout;
}

/* A gzip file ends with its length, modulo 2^32. If that is not the volume's, the file may be several
 * streams, and only reading the last sample tells. */
static Status check_gzip_length(const Volume *volume, Error *err) {
  const int64_t *size = volume->info.size;
  uint8_t end[4];
  FILE *file = fopen(volume->files[0], "rb");
  if (!file) return read_error(volume->files[0], errno, err);
  const bool has_end = fseeko(file, -4, SEEK_END) == 0 && fread(end, sizeof end, 1, file) == 1;
  fclose(file);
  if (has_end && little_endian(end, 4) ==
                     (uint32_t)((size_t)(size[0] * size[1] * size[2]) * scalar_bytes(volume->info.type)))
    return STATUS_OK;
  FlatReader reader = {.file = NULL};
  const Status status =
      flat_read(&reader, volume, &(Box){{0, 0, 0}, {1, 1, 1}}, size[2] - 1, &(double){0}, err);
  flat_reader_release(&reader);
  return status;
}

Status raw_open(Volume *volume, const char *path, RawLayout given, int64_t bytes, bool gzip,
                Messages *messages, Error *err) {
  const RawLayout named = raw_layout_of_name(basename(path));
  VolumeInfo *info = &volume->info;
  const bool by_name = !given.size[0] || !given.type;
  memcpy(info->size, given.size[0] ? given.size : named.size, sizeof info->size);
  info->type = given.type ? given.type : named.type;
  volume->flat = (FlatLayout){.compressed = gzip, .endian = given.endian ? given.endian : named.endian};
  if (!info->size[0] || !info->type)
    return error_set(
        err, STATUS_INPUT, "%s (%" PRId64 " bytes) is %s; if it is a raw volume, give %s", path, bytes,
        gzip                          ? "a gzip archive; unpack it and give the file inside"
        : has_extension(path, ".vol") ? "without the .vgi or .pcr of the same name that describes it"
                                      : "not a TIFF or another file with a header that permea knows",
        info->size[0] ? "--raw-type (such as uint8, uint16 or float32)"
        : info->type  ? "--raw-shape X,Y,Z"
                      : "both --raw-shape X,Y,Z and --raw-type (such as uint8, uint16 or float32)");
  if (!volume->flat.endian && given.type && scalar_bytes(given.type) > 1)
    return error_set(err, STATUS_INPUT, "--raw-type %s needs --raw-endian little or big",
                     SCALAR_NAMES[given.type]);
  TRY(volume_add_file(volume, path, err));
  TRY(flat_prepare(volume, "raw",
                   given.size[0] ? (given.type ? "--raw-shape and --raw-type" : "--raw-shape and its name")
                                 : (given.type ? "its name and --raw-type" : "its name"),
                   err));
  if (gzip) TRY(check_gzip_length(volume, err));
  if (!by_name) return STATUS_OK;
  messages_add(messages, MESSAGE_LAYOUT_FROM_NAME, info->size[0], info->size[1], info->size[2], info->stored);
  return raw_probe(volume, !given.size[0], messages, err);
}
