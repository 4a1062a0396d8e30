#include "geometry/scan/shading.h"

#include "base/clones.h"

/* No part of a scan is stretched by more than this. */
#define LEAST_CONTRAST 0.25

CLONED static void flatten_row(const Shading *shading, int first, int count, double y, double drift,
                               float *restrict row) {
  const Shading s = *shading;
  for (int i = 0; i < count; i++) {
    const double cup = shading_cup(&s, first + i, y), pore = s.follows[0] * cup + s.follows[1] * drift,
                 contrast = 1 + cup + drift - pore;
    row[i] = (float)(s.pore + (row[i] - s.pore - pore * s.contrast) /
                                  (contrast > LEAST_CONTRAST ? contrast : LEAST_CONTRAST));
  }
}

void shading_remove(const Shading *shading, Box box, int64_t z, ScalarType type, const void *samples,
                    float *flat) {
  const int64_t width = box.end[0] - box.begin[0], height = box.end[1] - box.begin[1];
  scalars_to_float(type, samples, width * height, flat);
  for (int64_t y = 0; y < height; y++)
    flatten_row(shading, (int)box.begin[0], (int)width, (double)(box.begin[1] + y),
                shading->drift ? shading->drift[z] : 0, flat + y * width);
}
