/* A volume of one byte a voxel, which the ranks share in slabs as they do a mask. */
#pragma once

#include <stddef.h>

#include "geometry/mask.h"

/* Some slices of the whole. Beyond its ends, they are those of its other end. */
typedef struct {
  Range slices;
  int8_t *values; /* x is fastest */
} ByteSlices;

typedef struct {
  int64_t size[3]; /* of the whole */
  bool wraps[3];   /* beyond a face lies the opposite face, and not the volume's mirror image */
  Comm *comm;      /* NULL if every rank holds it all */
  ByteSlices own;
} ByteVolume;

/* This rank's even share, which is not initialised. */
Status byte_volume_create(const int64_t size[3], const bool wraps[3], Comm *comm, ByteVolume *volume,
                          Error *err);
void byte_volume_release(ByteVolume *volume);

/* Those of the slices `wanted` that exist or wrap round, each once. */
Range byte_volume_reach(const ByteVolume *volume, Range wanted);

/* Replaces *out, which starts zeroed and whose values the caller frees, with those slices. A rank that holds
 * the whole needs none, and gets none. Collective, as is the next. */
Status byte_volume_fetch(const ByteVolume *volume, Range wanted, ByteSlices *out, Error *err);
/* Gives every rank the whole. */
Status byte_volume_gather(ByteVolume *volume, Error *err);

/* The voxel, of so many along an axis, whose image lies at `index`. */
static inline int64_t fold_index(int64_t index, int64_t count, bool wraps) {
  if (index >= 0 && index < count) return index;
  const int64_t period = wraps ? count : 2 * count, within = (index % period + period) % period;
  return within < count ? within : period - 1 - within;
}

/* Row y of slice z, or their images. The slice is this rank's own, or is in one of the `count` that were
 * fetched. */
static inline int8_t *byte_volume_row(const ByteVolume *volume, const ByteSlices *fetched, int count,
                                      int64_t y, int64_t z) {
  const int64_t *size = volume->size;
  y = fold_index(y, size[1], volume->wraps[1]), z = fold_index(z, size[2], volume->wraps[2]);
  for (int i = -1; i < count; i++) {
    const ByteSlices *part = i < 0 ? &volume->own : &fetched[i];
    const int64_t at = z + (z < part->slices.begin ? size[2] : (z >= part->slices.end ? -size[2] : 0));
    if (at >= part->slices.begin && at < part->slices.end)
      return part->values + ((at - part->slices.begin) * size[1] + y) * size[0];
  }
  __builtin_unreachable();
}
