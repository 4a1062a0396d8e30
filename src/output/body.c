#include "src/output/body.h"

#include <stdlib.h>

#include "base/clones.h"
#include "base/huge_pages.h"
#include "base/order.h"
#include "geometry/slabs.h"

enum { FULL = 255 };

/* The share of each cube that is set, from 0 to FULL. */
typedef struct {
  int64_t size[3];
  uint8_t *values;
} Shares;

/* For each of a word's 64 places along x, the voxels that are set in these rows and slices. */
static void count_columns(const Mask *solid, int64_t word, Range rows, Range slices, uint32_t counts[64]) {
  for (int64_t z = slices.begin; z < slices.end; z++)
    for (int64_t y = rows.begin; y < rows.end; y++) {
      const uint64_t bits = mask_row(solid, y, z)[word];
      for (int i = 0; i < 32; i++) {
        counts[i] += (uint32_t)bits >> i & 1;
        counts[32 + i] += (uint32_t)(bits >> 32) >> i & 1;
      }
    }
}

/* The cubes whose first row is row y of slice z. */
CLONED static void share_row(const Mask *solid, int bin, int64_t y, int64_t z, uint8_t *out) {
  const Range rows = {y, clamp_whole(y + bin, 0, solid->size[1])},
              slices = {z, clamp_whole(z + bin, 0, solid->size[2])};
  const int64_t column = range_length(rows) * range_length(slices);
  int64_t set = 0, width = 0;
  for (int64_t word = 0; word < solid->row_words; word++) {
    uint32_t counts[64] = {0};
    count_columns(solid, word, rows, slices, counts);
    const int64_t left = solid->size[0] - 64 * word;
    for (int64_t i = 0; i < clamp_whole(left, 0, 64); i++) {
      set += counts[i];
      if (++width < bin && i + 1 < left) continue;
      const int64_t all = width * column, half = all / 2;
      *out++ = (uint8_t)((double)(FULL * set + half) / (double)all);
      set = width = 0;
    }
  }
}

/* Beyond a face of the box, the row on it is repeated. */
static const uint8_t *shares_row(const Shares *shares, int64_t y, int64_t z) {
  const int64_t *size = shares->size;
  return shares->values +
         (clamp_whole(z, 0, size[2] - 1) * size[1] + clamp_whole(y, 0, size[1] - 1)) * size[0];
}

static int blur_across(const uint8_t *rows[9], int64_t x) {
  int sum = 0;
#pragma GCC unroll 9
  for (int i = 0; i < 9; i++) sum += (i % 3 == 1 ? 2 : 1) * (i / 3 == 1 ? 2 : 1) * rows[i][x];
  return sum;
}

/* A blur rounds the voxels' steps off. It is held back where it would move the surface past a centre, so that
 * thin walls and throats stay. Merged voxels need less of it. */
static uint8_t smooth(int own, int blurred, int bin) {
  const int level = own + (int)((float)(blurred - own) / (float)bin), margin = (own - LEVEL_INSIDE) / 8;
  const int least = margin > 0 ? LEVEL_INSIDE + margin : 0, most = margin < 0 ? LEVEL_INSIDE + margin : FULL;
  return (uint8_t)(level < least ? least : (level > most ? most : level));
}

/* It goes in stretches, so that the loops vectorise. */
CLONED static void smooth_row(const Shares *shares, int bin, int64_t y, int64_t z, uint8_t *restrict out) {
  enum { STRETCH = 512 };
  const uint8_t *rows[9];
  for (int i = 0; i < 9; i++) rows[i] = shares_row(shares, y + i % 3 - 1, z + i / 3 - 1);
  const int64_t last = shares->size[0] - 1;
  for (int64_t x = 0; x <= last; x += STRETCH) {
    const int64_t count = clamp_whole(last + 1 - x, 0, STRETCH);
    int across[STRETCH + 2];
    across[0] = blur_across(rows, clamp_whole(x - 1, 0, last));
    for (int64_t i = 0; i < count; i++) across[i + 1] = blur_across(rows, x + i);
    across[count + 1] = blur_across(rows, clamp_whole(x + count, 0, last));
    for (int64_t i = 0; i < count; i++)
      out[x + i] = smooth(rows[4][x + i], (across[i] + 2 * across[i + 1] + across[i + 2] + 32) / 64, bin);
  }
}

/* The level that puts the surface halfway, if this one is inside. */
static uint8_t beyond(uint8_t level) {
  return level >= LEVEL_INSIDE ? FULL - level : level;
}

static void level_row(const Shares *shares, int bin, int64_t y, int64_t z, uint8_t *out) {
  const int64_t *size = shares->size, within_y = clamp_whole(y, 0, size[1] - 1),
                within_z = clamp_whole(z, 0, size[2] - 1);
  smooth_row(shares, bin, within_y, within_z, out + 1);
  if (y != within_y || z != within_z)
    for (int64_t x = 1; x <= size[0]; x++) out[x] = beyond(out[x]);
  out[0] = beyond(out[1]);
  out[size[0] + 1] = beyond(out[size[0]]);
}

/* Each rank takes some slices of cubes, and sends them to the leader. */
static Status gather_shares(const Mask *solid, int bin, Shares *shares, Error *err) {
  Comm *comm = solid->slab.comm;
  const int64_t *size = shares->size, slice = size[0] * size[1], slices = solid->slab.slices;
  const Range own = comm_share(comm, size[2]), wanted = {0, comm_is_leader(comm) ? size[2] : 0};
  const int64_t first = clamp_whole(own.begin * bin, 0, slices - 1);
  Slices part;
  TRY(slabs_view(solid, (Range){first, clamp_whole(own.end * bin, first + 1, slices)}, &part, err));
  const bool alone = comm_size(comm) == 1;
  shares->values = huge_calloc((size_t)(slice * wanted.end + 1), 1);
  uint8_t *values = alone ? shares->values : malloc((size_t)(slice * range_length(own) + 1));
  const bool fits = values && shares->values;
  if (fits) {
#pragma omp parallel for schedule(guided)
    for (int64_t line = 0; line < size[1] * range_length(own); line++)
      share_row(part.mask, bin, line % size[1] * bin, first - part.first + line / size[1] * bin,
                values + line * size[0]);
    if (!alone) comm_fetch(comm, own, values, wanted, shares->values, (size_t)slice);
  }
  if (!alone) free(values);
  mask_destroy(part.copy);
  return fits ? STATUS_OK : error_memory(err, "the solid's surface");
}

static Status smooth_shares(const Shares *shares, int bin, Body *levels, Error *err) {
  const int64_t *size = levels->size;
  for (int d = 0; d < 3; d++) levels->size[d] = shares->size[d] + 2;
  levels->values = huge_calloc((size_t)(size[0] * size[1] * size[2]), 1);
  if (!levels->values) return error_memory(err, "the solid's surface");
#pragma omp parallel for
  for (int64_t line = 0; line < size[1] * size[2]; line++)
    level_row(shares, bin, line % size[1] - 1, line / size[1] - 1, levels->values + line * size[0]);
  return STATUS_OK;
}

Status body_build(const Mask *solid, int bin, Body *levels, Error *err) {
  *levels = (Body){.values = NULL};
  Shares shares = {.values = NULL};
  for (int d = 0; d < 3; d++) shares.size[d] = (mask_whole_side(solid, d) + bin - 1) / bin;
  Status status = gather_shares(solid, bin, &shares, err);
  if (status == STATUS_OK && comm_is_leader(solid->slab.comm))
    status = smooth_shares(&shares, bin, levels, err);
  free(shares.values);
  return status;
}

void body_release(Body *levels) {
  free(levels->values);
  levels->values = NULL;
}

/* The surface has a point on each edge that it cuts, and a closed one has about two triangles a point. All of
 * the outer layer is outside, so no edge from one row or slice to the next counts. */
int64_t body_triangles(const Body *levels) {
  const int64_t row = levels->size[0], slice = row * levels->size[1];
  const uint8_t *values = levels->values;
  int64_t points = 0;
#pragma omp parallel for reduction(+ : points)
  for (int64_t i = 0; i < slice * (levels->size[2] - 1); i++) {
    const bool inside = values[i] >= LEVEL_INSIDE;
    points += (inside != (values[i + 1] >= LEVEL_INSIDE)) + (inside != (values[i + row] >= LEVEL_INSIDE)) +
              (inside != (values[i + slice] >= LEVEL_INSIDE));
  }
  return 2 * points;
}
