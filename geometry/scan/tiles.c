#include "geometry/scan/tiles.h"

#include <stdlib.h>

#include "base/clones.h"
#include "base/order.h"
#include "geometry/levels.h"
#include "geometry/slabs.h"

/* The most voxels of a block along each axis, within its margins. */
static const int64_t TILE_SIDES[3] = {128, 48, 48};

typedef struct {
  const ByteVolume *greys; /* NULL for a mask */
  ByteSlices grey_slices;
  Slices mask;
  Imaging imaging;
  double shift;
  ByteVolume *levels;
  int64_t side[3], margin[3], counts[3];
  Range layers; /* of the blocks that meet this rank's slab */
} Tiling;

/* Returns the slices that this rank's blocks cover, with their margins. */
static Range lay_out(Tiling *tiling, int margin) {
  const ByteVolume *levels = tiling->levels;
  for (int axis = 0; axis < 3; axis++) {
    const int64_t size = levels->size[axis];
    tiling->counts[axis] = (size + TILE_SIDES[axis] - 1) / TILE_SIDES[axis];
    tiling->side[axis] = (size + tiling->counts[axis] - 1) / tiling->counts[axis];
    tiling->margin[axis] = size > 1 ? margin : 0;
  }
  const int64_t side = tiling->side[2];
  tiling->layers = (Range){levels->own.slices.begin / side, (levels->own.slices.end + side - 1) / side};
  /* Beyond the last slice lies the image of those before it. */
  const int64_t end = tiling->layers.end * side + margin;
  return (Range){clamp_whole(2 * levels->size[2] - end, -margin, tiling->layers.begin * side - margin), end};
}

CLONED static void widen_greys(const int8_t *restrict bytes, int64_t count, float *restrict values) {
  for (int64_t i = 0; i < count; i++) values[i] = 0.5F + (float)bytes[i] * (1.0F / GREY_UNIT);
}

CLONED static void widen_bits(const uint64_t *row, int64_t first, int64_t count, float *restrict values) {
  for (int64_t done = 0; done < count;) {
    const int64_t x = first + done, part = clamp_whole(count - done, 0, 32 - x % 32);
    const uint32_t bits = (uint32_t)(row[x / 64] >> x % 64);
    for (int i = 0; i < (int)part; i++) values[done + i] = (float)(int)(bits >> i & 1);
    done += part;
  }
}

static const uint64_t *bits_row(const Tiling *tiling, int64_t y, int64_t z) {
  const ByteVolume *frame = tiling->levels;
  const int64_t at = fold_index(z, frame->size[2], frame->wraps[2]) - tiling->mask.first;
  return mask_row(tiling->mask.mask, fold_index(y, frame->size[1], frame->wraps[1]),
                  fold_index(at, frame->size[2], true));
}

/* The voxels from `first` on, of which those beyond the volume are taken one by one. */
static void load_row(const Tiling *tiling, int64_t first, int64_t y, int64_t z, int count, float *values) {
  const ByteVolume *frame = tiling->levels;
  const int8_t *bytes = tiling->greys ? byte_volume_row(tiling->greys, &tiling->grey_slices, 1, y, z) : NULL;
  const uint64_t *bits = bytes ? NULL : bits_row(tiling, y, z);
  for (int64_t done = 0, part = 0; done < count; done += part) {
    const int64_t x = fold_index(first + done, frame->size[0], frame->wraps[0]);
    part = x == first + done ? clamp_whole(count - done, 1, frame->size[0] - x) : 1;
    if (bytes) widen_greys(bytes + x, part, values + done);
    else widen_bits(bits, x, part, values + done);
  }
}

CLONED static void narrow_levels(const float *restrict levels, int64_t count, float shift,
                                 int8_t *restrict bytes) {
  const int above = 4 * LEVEL_UNIT; /* so that truncating rounds down */
  for (int64_t i = 0; i < count; i++) {
    const int byte = (int)((levels[i] - shift) * LEVEL_UNIT + (float)above) - above;
    bytes[i] = (int8_t)(byte < INT8_MIN ? INT8_MIN : (byte > INT8_MAX ? INT8_MAX : byte));
  }
}

static void clean_tile(const Tiling *tiling, const int64_t low[3], Block *block) {
  const int64_t *margin = tiling->margin, *side = tiling->side;
  ByteVolume *levels = tiling->levels;
  for (int64_t line = 0; line < (int64_t)block->size[1] * block->size[2]; line++)
    load_row(tiling, low[0] - margin[0], low[1] - margin[1] + line % block->size[1],
             low[2] - margin[2] + line / block->size[1], block->size[0],
             block->values + line * block->size[0]);
  if (tiling->greys) clean_grey(block, tiling->imaging);
  else clean_mask(block);
  for (int64_t z = 0; z < side[2]; z++) {
    if (low[2] + z < levels->own.slices.begin || low[2] + z >= levels->own.slices.end) continue;
    for (int64_t y = 0; y < side[1] && low[1] + y < levels->size[1]; y++)
      narrow_levels(
          block->values + ((z + margin[2]) * block->size[1] + y + margin[1]) * block->size[0] + margin[0],
          clamp_whole(levels->size[0] - low[0], 0, side[0]), (float)tiling->shift,
          byte_volume_row(levels, NULL, 0, low[1] + y, low[2] + z) + low[0]);
  }
}

static Status clean_tiles(const Tiling *tiling, Error *err) {
  const int64_t *counts = tiling->counts, *side = tiling->side, layer = counts[0] * counts[1];
  int size[3];
  for (int axis = 0; axis < 3; axis++) size[axis] = (int)(side[axis] + 2 * tiling->margin[axis]);
  if (size[0] > 1) size[0] = (size[0] + 15) / 16 * 16; /* aligns the rows */
  bool fits = true;
#pragma omp parallel reduction(&& : fits)
  {
    Block block = {.values = NULL};
#pragma omp for schedule(dynamic)
    for (int64_t i = tiling->layers.begin * layer; i < tiling->layers.end * layer; i++) {
      fits = fits && (block.values || block_create(size, &block));
      const int64_t low[3] = {i % counts[0] * side[0], i % layer / counts[0] * side[1], i / layer * side[2]};
      if (fits) clean_tile(tiling, low, &block);
    }
    block_release(&block);
  }
  return fits ? STATUS_OK : error_memory(err, "placing the walls");
}

Status tiles_clean_greys(const ByteVolume *greys, Imaging imaging, double shift, ByteVolume *levels,
                         Error *err) {
  Tiling tiling = {greys, .imaging = imaging, .shift = shift, .levels = levels};
  Status status =
      byte_volume_fetch(greys, lay_out(&tiling, clean_grey_margin(imaging)), &tiling.grey_slices, err);
  if (status == STATUS_OK) status = clean_tiles(&tiling, err);
  free(tiling.grey_slices.values);
  return status;
}

Status tiles_clean_mask(const Mask *pore, ByteVolume *levels, Error *err) {
  Tiling tiling = {.levels = levels};
  const Range wanted = byte_volume_reach(levels, lay_out(&tiling, CLEAN_MASK_MARGIN));
  Status status = slabs_view(pore, wanted, &tiling.mask, err);
  if (status == STATUS_OK) status = clean_tiles(&tiling, err);
  mask_destroy(tiling.mask.copy);
  return status;
}
