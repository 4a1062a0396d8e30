#include "src/output/levels.h"

#include <stdlib.h>

#include "base/order.h"
#include "geometry/slabs.h"

enum { FULL = 255 };

/* The share of each cube that is set, from 0 to FULL. */
typedef struct {
  int64_t size[3];
  uint8_t *values;
} Shares;

static int64_t count_set(const uint64_t *row, int64_t begin, int64_t end) {
  int64_t count = 0;
  for (int64_t x = begin; x < end; x++) count += (int64_t)(row[x >> 6] >> (x & 63) & 1);
  return count;
}

static void share_row(const Mask *body, int bin, int64_t y, int64_t z, int64_t width, uint8_t *out) {
  const int64_t end_y = clamp_whole((y + 1) * bin, 0, body->size[1]),
                end_z = clamp_whole((z + 1) * bin, 0, body->size[2]);
  for (int64_t x = 0; x < width; x++) {
    const int64_t end_x = clamp_whole((x + 1) * bin, 0, body->size[0]);
    int64_t set = 0, all = 0;
    for (int64_t slice = z * bin; slice < end_z; slice++)
      for (int64_t row = y * bin; row < end_y; row++)
        set += count_set(mask_row(body, row, slice), x * bin, end_x), all += end_x - x * bin;
    out[x] = (uint8_t)(set == 0 || all == 0 ? 0 : (set == all ? FULL : (FULL * set + all / 2) / all));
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
  for (int i = 0; i < 9; i++) sum += (i % 3 == 1 ? 2 : 1) * (i / 3 == 1 ? 2 : 1) * rows[i][x];
  return sum;
}

/* A blur rounds the voxels' steps off. It is held back where it would move the surface past a centre, so that
 * thin walls and throats stay. Merged voxels need less of it. */
static void smooth_row(const Shares *shares, int bin, int64_t y, int64_t z, uint8_t *out) {
  const uint8_t *rows[9];
  for (int i = 0; i < 9; i++) rows[i] = shares_row(shares, y + i % 3 - 1, z + i / 3 - 1);
  const int64_t last = shares->size[0] - 1;
  int here = blur_across(rows, 0), before = here;
  for (int64_t x = 0; x <= last; x++) {
    const int after = blur_across(rows, x < last ? x + 1 : x), own = rows[4][x];
    const int blurred = (before + 2 * here + after + 32) / 64, level = own + (blurred - own) / bin;
    const int margin = (own - LEVEL_INSIDE) / 8;
    out[x] = (uint8_t)(margin == 0 ? level
                                   : (margin > 0 ? clamp_whole(level, LEVEL_INSIDE + margin, FULL)
                                                 : clamp_whole(level, 0, LEVEL_INSIDE + margin)));
    before = here, here = after;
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
static Status gather_shares(const Mask *body, int bin, Shares *shares, Error *err) {
  Comm *comm = body->slab.comm;
  const int64_t *size = shares->size, slice = size[0] * size[1], slices = body->slab.slices;
  const Range own = comm_share(comm, size[2]), wanted = {0, comm_is_leader(comm) ? size[2] : 0};
  const int64_t first = clamp_whole(own.begin * bin, 0, slices - 1);
  Mask *part = NULL;
  TRY(slabs_fetch(body, (Range){first, clamp_whole(own.end * bin, first + 1, slices)}, &part, err));
  uint8_t *values = malloc((size_t)(slice * range_length(own) + 1));
  shares->values = malloc((size_t)(slice * wanted.end + 1));
  const bool fits = values && shares->values;
  if (fits) {
#pragma omp parallel for
    for (int64_t line = 0; line < size[1] * range_length(own); line++)
      share_row(part, bin, line % size[1], line / size[1], size[0], values + line * size[0]);
    comm_fetch(comm, own, values, wanted, shares->values, (size_t)slice);
  }
  free(values);
  mask_destroy(part);
  return fits ? STATUS_OK : error_memory(err, "the solid's surface");
}

static Status smooth_shares(const Shares *shares, int bin, Levels *levels, Error *err) {
  const int64_t *size = levels->size;
  for (int d = 0; d < 3; d++) levels->size[d] = shares->size[d] + 2;
  levels->values = malloc((size_t)(size[0] * size[1] * size[2]));
  if (!levels->values) return error_memory(err, "the solid's surface");
#pragma omp parallel for
  for (int64_t line = 0; line < size[1] * size[2]; line++)
    level_row(shares, bin, line % size[1] - 1, line / size[1] - 1, levels->values + line * size[0]);
  return STATUS_OK;
}

Status levels_build(const Mask *body, int bin, Levels *levels, Error *err) {
  *levels = (Levels){.values = NULL};
  Shares shares = {.values = NULL};
  for (int d = 0; d < 3; d++) shares.size[d] = (mask_whole_side(body, d) + bin - 1) / bin;
  Status status = gather_shares(body, bin, &shares, err);
  if (status == STATUS_OK && comm_is_leader(body->slab.comm))
    status = smooth_shares(&shares, bin, levels, err);
  free(shares.values);
  return status;
}

void levels_release(Levels *levels) {
  free(levels->values);
  levels->values = NULL;
}

/* The surface has a point on each edge that it cuts, and a closed one has about two triangles a point. All of
 * the outer layer is outside, so no edge from one row or slice to the next counts. */
int64_t levels_triangles(const Levels *levels) {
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
