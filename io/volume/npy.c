/* NumPy's .npy files. The axes are z, y and x, as those of an array given to the Python package. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/volume/array.h"
#include "io/volume/bytes.h"
#include "io/volume/flat.h"
#include "io/volume/header.h"

/* What follows a key in the header's dictionary; empty if it is missing. */
static const char *value_of(const char *dictionary, const char *key) {
  const char *found = strstr(dictionary, key);
  return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

/* From a code such as <u2. */
static bool read_type(const char *code, VolumeArray *array) {
  static const char *const CODES[] = {
      [SCALAR_UINT8] = "u1",   [SCALAR_INT8] = "i1",   [SCALAR_UINT16] = "u2", [SCALAR_INT16] = "i2",
      [SCALAR_UINT32] = "u4",  [SCALAR_INT32] = "i4",  [SCALAR_UINT64] = "u8", [SCALAR_INT64] = "i8",
      [SCALAR_FLOAT32] = "f4", [SCALAR_FLOAT64] = "f8"};
  if (strcspn(code, "'\"") != 3 || !strchr(code[2] == '1' ? "<>|" : "<>", *code)) return false;
  array->coding = !strncmp(code + 1, "b1", 2)   ? ARRAY_BOOL
                  : !strncmp(code + 1, "f2", 2) ? ARRAY_HALF
                                                : ARRAY_PLAIN;
  const char *wanted = array->coding == ARRAY_BOOL ? "u1" : array->coding == ARRAY_HALF ? "u2" : code + 1;
  array->swapped = (*code == '>') != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
  for (ScalarType type = SCALAR_UINT8; type <= SCALAR_FLOAT64; type++)
    if (!strncmp(wanted, CODES[type], 2)) array->type = type;
  return array->type != SCALAR_UNSTATED;
}

/* From a tuple such as (20, 30, 40). Python 2 wrote an L after each number. */
static bool read_shape(const char *tuple, int64_t size[3]) {
  int axes = 0;
  size[0] = size[1] = size[2] = 1;
  if (*tuple++ != '(') return false;
  for (char *end = NULL; *tuple != ')' && axes < 3; tuple = end + strspn(end, "L, "), axes++) {
    size[2] = size[1], size[1] = size[0];
    size[0] = strtoll(tuple, &end, 10);
    if (end == tuple) return false;
  }
  return *tuple == ')' && axes >= 2;
}

/* In Fortran order a slice is spread over the whole file, so the file is mapped and read as an array. */
static Status map(Volume *volume, VolumeArray *array, bool fortran, Error *err) {
  int64_t stride = (int64_t)scalar_bytes(array->type);
  for (int i = 0; i < 3; i++) {
    array->strides[fortran ? 2 - i : i] = stride;
    stride *= array->size[fortran ? 2 - i : i];
  }
  const int file = open(volume->files[0], O_RDONLY | O_CLOEXEC);
  if (file < 0) return read_error(volume->files[0], errno, err);
  volume->mapped_bytes = (size_t)(volume->flat.offset + stride);
  char *mapping = mmap(NULL, volume->mapped_bytes, PROT_READ, MAP_SHARED, file, 0);
  const int code = errno;
  close(file);
  if (mapping == MAP_FAILED) return read_error(volume->files[0], code, err);
  volume->mapping = mapping;
  array->first = mapping + volume->flat.offset;
  TRY(array_open(volume, array, err));
  snprintf(volume->info.format, sizeof volume->info.format, "NumPy%s", fortran ? ", Fortran order" : "");
  return STATUS_OK;
}

static Status parse(Header *header, Volume *volume, Error *err) {
  const int version = (uint8_t)header->text[6], length_bytes = version == 1 ? 2 : 4;
  const char *dictionary = header->text + 8 + length_bytes;
  volume->flat.offset = 8 + length_bytes + (int64_t)little_endian(header->text + 8, length_bytes);
  if (version < 1 || version > 3 || volume->flat.offset > header->length)
    return error_set(err, STATUS_INPUT, "the header of %s is truncated or damaged; save the array again",
                     header->path);
  header->text[volume->flat.offset] = '\0';
  const char *code = value_of(dictionary, "descr"), *shape = value_of(dictionary, "shape"),
             *order = value_of(dictionary, "fortran_order");
  VolumeArray array = {.type = SCALAR_UNSTATED};
  if (!read_type(code, &array))
    return error_set(err, STATUS_INPUT,
                     "%s holds values of type '%.*s'; save booleans, integers, or floats of up to 64 bits",
                     header->path, (int)strcspn(code, "'\"\n"), code);
  if (!read_shape(shape, array.size))
    return error_set(err, STATUS_INPUT, "%s has shape %.*s); save an array of z, y, x, or one page of y, x",
                     header->path, (int)strcspn(shape, ")\n"), shape);
  const bool fortran = !strncmp(order, "True", 4);
  if (!fortran && strncmp(order, "False", 5) != 0)
    return error_set(err, STATUS_INPUT,
                     "the header of %s does not give its fortran_order; save the array again", header->path);
  memcpy(volume->info.size, array.size, sizeof array.size);
  volume->info.type = array.type;
  volume->flat.endian = *code == '>' ? ENDIAN_BIG : ENDIAN_LITTLE;
  TRY(volume_add_file(volume, header->path, err));
  TRY(flat_prepare(volume, "NumPy", "the header", err));
  if (array.coding == ARRAY_BOOL) snprintf(volume->info.stored, sizeof volume->info.stored, "bool");
  return fortran || array.coding == ARRAY_HALF ? map(volume, &array, fortran, err) : STATUS_OK;
}

Status npy_open(Volume *volume, const char *path, Error *err) {
  return header_open(volume, path, parse, NULL, err);
}
