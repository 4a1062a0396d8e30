#include "geometry/region/sketch.h"

#include <stdlib.h>

#include "base/clones.h"
#include "base/machine.h"
#include "base/order.h"

/* Of a sum of nine voxels. A surface that leans by a voxel within the reach changes it by less. */
static int half_contrast(const Sketch *sketch) {
  return 9 * sketch->contrast / 2;
}

static int64_t plane_points(const Sketch *sketch) {
  return sketch->count[0] * sketch->count[1];
}

Status sketch_create(const int64_t size[3], const double aspect[3], const int64_t most[3], int threads,
                     Sketch *sketch, Error *err) {
  for (int axis = 0; axis < 3; axis++) {
    sketch->size[axis] = size[axis], sketch->aspect[axis] = aspect[axis];
    sketch->count[axis] = clamp_whole(size[axis], 1, most[axis]);
  }
  sketch->contrast = SKETCH_SOLID;
  const size_t points = (size_t)(plane_points(sketch) * sketch->count[2]);
  TRY(machine_require(3 * (double)points + (double)(size[0] * size[1]) * threads, "finding the sample",
                      "use --crop or fewer --threads", err));
  sketch->marks = malloc(points), sketch->below = malloc(points), sketch->above = malloc(points);
  sketch->slices = malloc((size_t)((size[1] + 1) * size[0] * threads));
  const bool is_whole = sketch->marks && sketch->below && sketch->above && sketch->slices;
  return is_whole ? STATUS_OK : error_memory(err, "finding the sample");
}

void sketch_release(Sketch *sketch) {
  free(sketch->marks);
  free(sketch->below);
  free(sketch->above);
  free(sketch->slices);
  *sketch = (Sketch){.marks = NULL};
}

static int64_t voxel_near(const Sketch *sketch, int axis, int64_t point, int64_t offset) {
  return clamp_whole(sketch_voxel(sketch, axis, point) + offset, 0, sketch->size[axis] - 1);
}

bool sketch_wants(const Sketch *sketch, int64_t z) {
  for (int64_t k = 0; k < sketch->count[2]; k++)
    for (int offset = -SKETCH_REACH; offset <= SKETCH_REACH; offset += SKETCH_REACH)
      if (voxel_near(sketch, 2, k, offset) == z) return true;
  return false;
}

/* A spare row follows it. */
uint8_t *sketch_slice(const Sketch *sketch, int thread) {
  return sketch->slices + (sketch->size[1] + 1) * sketch->size[0] * thread;
}

CLONED static void add_rows(uint8_t *restrict before, uint8_t *row, const uint8_t *after, int64_t width) {
#pragma omp simd
  for (int64_t x = 0; x < width; x++) {
    const uint8_t own = row[x];
    row[x] = (uint8_t)(before[x] + own + after[x]);
    before[x] = own;
  }
}

/* Each voxel becomes the sum of three along y. */
static void sum_columns(const Sketch *sketch, uint8_t *slice) {
  const int64_t width = sketch->size[0], height = sketch->size[1];
  uint8_t *before = memcpy(slice + height * width, slice, (size_t)width);
  for (int64_t y = 0; y < height; y++)
    add_rows(before, slice + y * width, slice + clamp_whole(y + 1, 0, height - 1) * width, width);
}

static int sum_at(const uint8_t *row, int64_t x, int64_t last) {
  return row[x > 0 ? x - 1 : 0] + row[x] + row[x < last ? x + 1 : last];
}

static void sample_plane(const Sketch *sketch, const uint8_t *slice, bool marks, uint8_t *plane) {
  const int64_t width = sketch->size[0], last = width - 1;
  const double step = sketch_step(sketch, 0);
  const int half = half_contrast(sketch);
  for (int64_t j = 0; j < sketch->count[1]; j++) {
    const uint8_t *row = slice + sketch_voxel(sketch, 1, j) * width,
                  *low = slice + voxel_near(sketch, 1, j, -SKETCH_REACH) * width,
                  *high = slice + voxel_near(sketch, 1, j, SKETCH_REACH) * width;
    for (int64_t i = 0; i < sketch->count[0]; i++) {
      const int64_t x = (int64_t)((double)i * step + 0.5);
      int value = sum_at(row, x, last);
      if (marks) {
        const int along_x = sum_at(row, clamp_whole(x + SKETCH_REACH, 0, last), last) -
                            sum_at(row, clamp_whole(x - SKETCH_REACH, 0, last), last),
                  along_y = sum_at(high, x, last) - sum_at(low, x, last);
        value = *plane + (abs(along_x) > half) + 2 * (abs(along_y) > half) + MARK_SOLID * (value > half);
      }
      *plane++ = (uint8_t)value;
    }
  }
}

static void mark_own(const Sketch *sketch, const uint8_t *slice, uint8_t *plane) {
  const double step = sketch_step(sketch, 0);
  for (int64_t j = 0; j < sketch->count[1]; j++) {
    const uint8_t *row = slice + sketch_voxel(sketch, 1, j) * sketch->size[0];
    for (int64_t i = 0; i < sketch->count[0]; i++)
      *plane++ = 2 * row[(int64_t)((double)i * step + 0.5)] > sketch->contrast ? MARK_OWN : 0;
  }
}

void sketch_add(const Sketch *sketch, int thread, int64_t z) {
  uint8_t *slice = sketch_slice(sketch, thread), *planes[3] = {sketch->below, sketch->marks, sketch->above};
  for (int64_t k = 0; k < sketch->count[2]; k++)
    if (sketch_voxel(sketch, 2, k) == z) mark_own(sketch, slice, sketch->marks + k * plane_points(sketch));
  sum_columns(sketch, slice);
  for (int64_t k = 0; k < sketch->count[2]; k++)
    for (int side = 0; side < 3; side++)
      if (voxel_near(sketch, 2, k, (int64_t)(side - 1) * SKETCH_REACH) == z)
        sample_plane(sketch, slice, side == 1, planes[side] + k * plane_points(sketch));
}

static Status gather_planes(const Sketch *sketch, Comm *comm, Range own, int offset, uint8_t **planes,
                            Error *err) {
  Range held = {0, 0};
  for (int64_t k = 0; k < sketch->count[2]; k++) {
    held.begin += voxel_near(sketch, 2, k, offset) < own.begin;
    held.end += voxel_near(sketch, 2, k, offset) < own.end;
  }
  void *all = NULL;
  int64_t total = 0;
  TRY(comm_gather(comm, *planes + held.begin * plane_points(sketch), range_length(held),
                  (size_t)plane_points(sketch), &all, &total, err));
  free(*planes);
  *planes = all;
  return STATUS_OK;
}

Status sketch_finish(Sketch *sketch, Comm *comm, Range own, Error *err) {
  uint8_t **planes[3] = {&sketch->below, &sketch->marks, &sketch->above};
  for (int side = 0; side < 3 && comm; side++)
    TRY(gather_planes(sketch, comm, own, (side - 1) * SKETCH_REACH, planes[side], err));
  for (int64_t i = 0; i < plane_points(sketch) * sketch->count[2]; i++)
    if (abs(sketch->above[i] - sketch->below[i]) > half_contrast(sketch)) sketch->marks[i] |= 4;
  return STATUS_OK;
}

Box face_layer(Box box, int face, int64_t depth) {
  const int axis = face / 2;
  if (face % 2) box.begin[axis] = clamp_whole(box.end[axis] - depth, box.begin[axis], box.end[axis]);
  else box.end[axis] = clamp_whole(box.begin[axis] + depth, box.begin[axis], box.end[axis]);
  return box;
}

Census sketch_census(const Sketch *sketch, Box box) {
  int64_t counts[MARK_VALUES] = {0};
  FOR_POINTS(point, box) counts[sketch_at(sketch, point)]++;
  Census census;
  for (int marks = 0; marks < MARK_VALUES; marks++) census.counts[marks] = (double)counts[marks];
  return census;
}

double census_count(const Census *census, MarkSet set) {
  double count = 0;
  for (int marks = 0; marks < MARK_VALUES; marks++) count += set >> marks & 1 ? census->counts[marks] : 0;
  return count;
}

double census_share(const Census *census, MarkSet set) {
  return census_count(census, set) / fmax(census_count(census, ANY_MARKS), 1);
}

double sketch_changes(const Sketch *sketch, Box box, int axis) {
  const int64_t length = box.end[axis] - box.begin[axis];
  int64_t changes = 0, steps = 0;
  box.end[axis]--;
  FOR_POINTS(point, box) {
    int64_t next[3] = {point[0], point[1], point[2]};
    next[axis]++;
    changes += (sketch_at(sketch, point) ^ sketch_at(sketch, next)) >= MARK_SOLID;
    steps++;
  }
  return steps > 0 ? (double)(changes * (length - 1)) / (double)steps : 0;
}

double sketch_spacing(const Sketch *sketch, Box box) {
  double spacing = INFINITY;
  for (int axis = 0; axis < 3; axis++)
    spacing = fmin(spacing, 2 * sketch_length(sketch, box, axis) / sketch_changes(sketch, box, axis));
  return spacing;
}

/* Some multiple of any period lies between a quarter and a half of the length. Some 500 lines are compared.
 */
bool sketch_repeats(const Sketch *sketch, int axis) {
  const int64_t length = sketch->count[axis], across = sketch->count[(axis + 1) % 3],
                lines = across * sketch->count[(axis + 2) % 3];
  for (int64_t shift = (length + 3) / 4; shift <= length / 2; shift++) {
    int64_t points = 0, solid = 0, unlike = 0, point[3];
    for (int64_t line = 0; line < lines; line += 1 + lines / 499) {
      point[(axis + 1) % 3] = line % across, point[(axis + 2) % 3] = line / across;
      for (int64_t i = 0; i + shift < length; i++, points++) {
        point[axis] = i;
        const int own = sketch_at(sketch, point) & MARK_OWN;
        point[axis] = i + shift;
        solid += own != 0, unlike += own != (sketch_at(sketch, point) & MARK_OWN);
      }
    }
    if (100 * unlike <= clamp_whole(solid, 0, points - solid)) return true;
  }
  return length == 1;
}
