#include "geometry/scan/greys.h"

#include <stdlib.h>

#include "base/clones.h"
#include "base/order.h"
#include "geometry/scan/tiles.h"

enum { WINDOW_SIDE = 40, FLAT_WINDOW_SIDE = 200 };

/* z counts the bins from the first that this rank reads. */
typedef void RowVisitor(void *context, int64_t y, int64_t z, const float *row);

typedef struct {
  Pass pass;
  int64_t bin, width, height; /* the first along x and y; the others in bins */
  RowVisitor *visit;
  void *context;
  float *scratch; /* for each thread: a row as it is stored, and then a slice of bins */
  int64_t scratch_floats;
} Reading;

static void visit_slice(void *context, int thread, int64_t z, const void *slice) {
  const Reading *r = context;
  const int64_t length = r->pass.size[0], group = r->pass.group, bin = r->bin;
  float *row = r->scratch + thread * r->scratch_floats;
  for (int64_t y = 0; y < r->pass.size[1]; y++) {
    scalars_to_float(r->pass.type, (const char *)slice + (size_t)(y * length) * scalar_bytes(r->pass.type),
                     length, row);
    float *means = bin > 1 ? row + length + y / bin * r->width : row;
    for (int64_t x = 0; bin > 1 && x < r->width; x++) {
      float sum = 0;
      for (int64_t i = 0; i < bin; i++) sum += row[x * bin + i];
      means[x] = (z % group == 0 && y % bin == 0 ? 0 : means[x]) + sum / (float)(bin * bin * group);
    }
    if (z % group == group - 1 && y % bin == bin - 1) r->visit(r->context, y / bin, z / group, means);
  }
}

/* `slices` are in bins. */
static Status read_rows(const GreySource *source, Range slices, Comm *comm, RowVisitor *visit, void *context,
                        Error *err) {
  Box box = source->crop;
  const int64_t bin = (box.end[0] - box.begin[0]) / source->size[0],
                group = (box.end[2] - box.begin[2]) / source->size[2];
  box.end[2] = box.begin[2] + slices.end * group;
  box.begin[2] += slices.begin * group;
  Reading r = {pass_plan(source->volume, source->shading, box, group, comm),
               bin,
               source->size[0],
               source->size[1],
               visit,
               .context = context};
  r.scratch_floats = r.pass.size[0] + (bin > 1 ? r.width * r.height : 16);
  r.scratch = calloc((size_t)(r.pass.threads * r.scratch_floats), sizeof *r.scratch);
  const Status status = r.scratch ? pass_run(&r.pass, visit_slice, &r, err) : error_memory(err, "the scan");
  free(r.scratch);
  return status;
}

typedef struct {
  ByteVolume *greys;
  float middle, gain;
  _Atomic int64_t nans;
} Scaling;

/* Returns how many are not numbers. */
CLONED static int scale_values(const float *restrict row, int64_t count, float middle, float gain,
                               int8_t *restrict bytes) {
  int nans = 0;
  for (int64_t x = 0; x < count; x++) {
    const float grey = (row[x] - middle) * gain + 128.5F, raised = grey > 0 ? grey : 0;
    nans += isnan(grey) != 0;
    bytes[x] = (int8_t)((int)(raised < UINT8_MAX ? raised : UINT8_MAX) - 128);
  }
  for (int64_t x = 0; nans > 0 && x < count; x++)
    if (isnan(row[x])) bytes[x] = -GREY_UNIT / 2;
  return nans;
}

static void scale_row(void *context, int64_t y, int64_t z, const float *row) {
  Scaling *s = context;
  const int64_t *size = s->greys->size;
  const int nans =
      scale_values(row, size[0], s->middle, s->gain, s->greys->own.values + (z * size[1] + y) * size[0]);
  if (nans > 0) s->nans += nans;
}

Status greys_read_scaled(const GreySource *source, double pore, double solid, ByteVolume *greys,
                         int64_t *nans, Error *err) {
  Scaling scaling = {greys, (float)((pore + solid) / 2), (float)(GREY_UNIT / (pore - solid)), 0};
  TRY(read_rows(source, (Range){0, source->size[2]}, source->comm, scale_row, &scaling, err));
  *nans = comm_total(greys->comm, scaling.nans);
  return STATUS_OK;
}

/* The windows that share their slices. `low` is of a block's first voxel, which is in its margin. */
typedef struct {
  const int64_t *size;
  Block *blocks;
  int count;
  int64_t low[WINDOW_LIMIT][3], first_slice;
} Layer;

/* The places along an axis of a block at which a voxel or its mirror images lie: from `place` on, the next.
 */
static int next_image(const Layer *layer, int window, int axis, int64_t voxel, int place) {
  while (place < layer->blocks->size[axis] &&
         fold_index(layer->low[window][axis] + place, layer->size[axis], false) != voxel)
    place++;
  return place;
}

static void copy_row(void *context, int64_t y, int64_t z, const float *row) {
  const Layer *layer = context;
  const int *size = layer->blocks->size;
  z += layer->first_slice;
  for (int w = 0; w < layer->count; w++) {
    if (llabs(y - layer->low[w][1]) > size[1]) continue;
    for (int j = 0; (j = next_image(layer, w, 1, y, j)) < size[1]; j++)
      for (int k = 0; (k = next_image(layer, w, 2, z, k)) < size[2]; k++) {
        float *values = layer->blocks[w].values + ((int64_t)k * size[1] + j) * size[0];
        for (int i = 0; i < size[0]; i++)
          values[i] = row[fold_index(layer->low[w][0] + i, layer->size[0], false)];
      }
  }
}

Status greys_read_windows(const GreySource *source, Box region, Windows *windows, Error *err) {
  static const int64_t MOST[3] = {3, 3, 2};
  *windows = (Windows){0};
  int64_t counts[3], sides[3];
  int size[3];
  for (int axis = 0; axis < 3; axis++) {
    const int64_t length = region.end[axis] - region.begin[axis],
                  most = source->size[2] > 1 ? WINDOW_SIDE : FLAT_WINDOW_SIDE;
    counts[axis] = clamp_whole((length + most - 1) / most, 1, MOST[axis]);
    sides[axis] = clamp_whole(length / counts[axis], 1, most);
    size[axis] = (int)sides[axis] + (source->size[axis] > 1 ? 2 * WINDOW_MARGIN : 0);
  }
  for (int64_t z = 0; z < counts[2]; z++) {
    Layer layer = {source->size, windows->blocks + windows->count, .count = (int)(counts[0] * counts[1])};
    for (int w = 0; w < layer.count; w++) {
      const int64_t place[3] = {w % counts[0], w / counts[0], z};
      for (int axis = 0; axis < 3; axis++)
        layer.low[w][axis] =
            region.begin[axis] +
            ((2 * place[axis] + 1) * (region.end[axis] - region.begin[axis]) / counts[axis] - size[axis]) / 2;
      if (!block_create(size, &windows->blocks[windows->count++])) return error_memory(err, "the scan");
    }
    layer.first_slice = clamp_whole(layer.low[0][2], 0, source->size[2] - 1);
    const Range slices = {layer.first_slice, clamp_whole(layer.low[0][2] + size[2], 1, source->size[2])};
    TRY(read_rows(source, slices, NULL, copy_row, &layer, err));
  }
  return STATUS_OK;
}

void windows_release(Windows *windows) {
  for (int i = 0; i < windows->count; i++) block_release(&windows->blocks[i]);
  windows->count = 0;
}
