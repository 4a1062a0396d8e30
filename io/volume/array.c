#include "io/volume/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static ScalarType handed_type(const VolumeArray *array) {
  return array->coding == ARRAY_HALF ? SCALAR_FLOAT32 : array->type;
}

Status array_open(Volume *volume, const VolumeArray *array, Error *err) {
  VolumeInfo *info = &volume->info;
  for (int axis = 0; axis < 3; axis++) {
    if (array->size[axis] < 1 || array->size[axis] > SIDE_LIMIT)
      return error_set(err, STATUS_INPUT, "the array has %" PRId64 " voxels along %c; the range is 1 to %d",
                       array->size[axis], "xyz"[axis], SIDE_LIMIT);
    info->size[axis] = array->size[axis];
  }
  const char *names[] = {SCALAR_NAMES[array->type], [ARRAY_BOOL] = "bool", [ARRAY_HALF] = "float16"};
  volume->reader = READ_ARRAY;
  volume->array = *array;
  info->type = handed_type(array);
  snprintf(info->stored, sizeof info->stored, "%s", names[array->coding]);
  snprintf(info->format, sizeof info->format, "array");
  return STATUS_OK;
}

/* Inlined for each width, so that a copy is one move. */
static inline void gather(const char *from, int64_t stride, int64_t count, size_t bytes, char *to) {
  for (int64_t i = 0; i < count; i++) memcpy(to + (size_t)i * bytes, from + i * stride, bytes);
}

static void gather_row(const char *from, int64_t stride, int64_t count, size_t bytes, char *to) {
  if (stride == (int64_t)bytes) memcpy(to, from, (size_t)count * bytes);
  else if (bytes == 1) gather(from, stride, count, 1, to);
  else if (bytes == 2) gather(from, stride, count, 2, to);
  else if (bytes == 4) gather(from, stride, count, 4, to);
  else gather(from, stride, count, 8, to);
}

/* In place, and so from the end. */
static void widen_halves(char *samples, int64_t count) {
  for (int64_t i = count - 1; i >= 0; i--) {
    uint16_t half = 0;
    memcpy(&half, samples + 2 * i, sizeof half);
    const float value = scalar_widen_float(half, 16);
    memcpy(samples + 4 * i, &value, sizeof value);
  }
}

void array_read(const VolumeArray *array, const Box *box, int64_t z, void *samples) {
  const int64_t width = box->end[0] - box->begin[0], height = box->end[1] - box->begin[1];
  const int64_t *strides = array->strides;
  const size_t bytes = scalar_bytes(array->type);
  const char *corner =
      (const char *)array->first + (box->begin[0] * strides[0] + box->begin[1] * strides[1] + z * strides[2]);
  char *slice = samples;
  for (int64_t y = 0; y < height; y++)
    gather_row(corner + y * strides[1], strides[0], width, bytes, slice + (size_t)(y * width) * bytes);
  if (array->swapped) scalars_swap(array->type, slice, width * height);
  if (array->coding == ARRAY_HALF) widen_halves(slice, width * height);
  if (array->coding == ARRAY_BOOL)
    for (int64_t i = 0; i < width * height; i++) slice[i] = (char)(slice[i] != 0);
}
