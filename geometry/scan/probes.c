#include "geometry/scan/probes.h"

#include <stdlib.h>

#include "base/quantile.h"

/* Past so many, only some of the voxels are probed. */
enum { PROBE_TARGET = 200000 };

bool probes_create(const Windows *windows, Probes *probes) {
  const Block *block = windows->blocks;
  int64_t margin[3], side[3], voxels = 1;
  *probes = (Probes){windows, .strides = {1, block->size[0], block_slice(block)}};
  for (int axis = 0; axis < 3; axis++) {
    margin[axis] = block->size[axis] > 1 ? WINDOW_MARGIN : 0;
    voxels *= side[axis] = block->size[axis] - 2 * margin[axis];
    if (!margin[axis]) probes->strides[axis] = 0;
  }
  int64_t step = voxels * windows->count / PROBE_TARGET + 1;
  while (step > 1 && (side[0] % step == 0 || step % 2 == 0 || step % 5 == 0)) step++; /* off any one column */
  probes->each = (voxels + step - 1) / step;
  probes->count = probes->each * windows->count;
  probes->places = calloc((size_t)probes->each, sizeof *probes->places);
  probes->sorted = calloc((size_t)probes->count, sizeof *probes->sorted);
  for (int64_t i = 0; probes->places && i < probes->each; i++) {
    const int64_t x = i * step % side[0], y = i * step / side[0] % side[1], z = i * step / side[0] / side[1];
    probes->places[i] =
        (int32_t)(((z + margin[2]) * block->size[1] + y + margin[1]) * block->size[0] + x + margin[0]);
  }
  return probes->places && probes->sorted;
}

void probes_release(Probes *probes) {
  free(probes->places);
  free(probes->sorted);
}

void probes_sample(const Probes *probes, int window, const float *block, float *values) {
  for (int64_t i = 0; i < probes->each; i++) values[window * probes->each + i] = block[probes->places[i]];
}

double probes_quantile(const Probes *probes, const float *values, double share, const float *key, double low,
                       double high) {
  int64_t count = 0;
  for (int64_t i = 0; i < probes->count; i++) {
    probes->sorted[count] = values[i];
    count += key[i] >= low && key[i] <= high;
  }
  return quantile_of(probes->sorted, count, share);
}
