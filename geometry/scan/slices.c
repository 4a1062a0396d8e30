#include "geometry/scan/slices.h"

#include <stdlib.h>

typedef struct {
  const Pass *pass;
  Slice *slices;
  int64_t middle[3];
} Gathering;

static float sample_at(const Pass *pass, const void *slice, int64_t x, int64_t y) {
  double value = 0;
  const size_t offset = (size_t)(y * pass->size[0] + x) * scalar_bytes(pass->type);
  scalars_to_double(pass->type, (const char *)slice + offset, 1, &value);
  return (float)value;
}

static void gather_slice(void *context, int thread, int64_t z, const void *slice) {
  (void)thread;
  const Pass *pass = ((const Gathering *)context)->pass;
  Slice *slices = ((const Gathering *)context)->slices;
  const int64_t *size = pass->size, *middle = ((const Gathering *)context)->middle;
  for (int64_t y = 0; y < size[1]; y++)
    slices[0].values[z * size[1] + y] = sample_at(pass, slice, middle[0], y);
  for (int64_t x = 0; x < size[0]; x++)
    slices[1].values[z * size[0] + x] = sample_at(pass, slice, x, middle[1]);
  for (int64_t y = 0; z == middle[2] && y < size[1]; y++)
    for (int64_t x = 0; x < size[0]; x++) slices[2].values[y * size[0] + x] = sample_at(pass, slice, x, y);
}

Status slices_gather(const Pass *pass, Box sample, Slice slices[3], Error *err) {
  Gathering gathering = {pass, slices, {0}};
  for (int axis = 0; axis < 3; axis++) {
    const int64_t width = pass->size[COLUMN_AXIS[axis]], height = pass->size[ROW_AXIS[axis]];
    slices[axis] = (Slice){width, height, calloc((size_t)(width * height), sizeof(float))};
    gathering.middle[axis] = (sample.begin[axis] + sample.end[axis]) / 2 - pass->box.begin[axis];
    if (!slices[axis].values) return error_memory(err, "the slices");
  }
  return pass_run(pass, gather_slice, &gathering, err);
}
