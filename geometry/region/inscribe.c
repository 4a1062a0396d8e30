#include "geometry/region/inscribe.h"

#include "base/order.h"

/* A fitted bound is good to about this many voxels. */
#define DOUBT 0.5

/* Of the body's share of solid: a layer of the surface with less is too open, and so is a band or a patch of
 * it. */
#define OPEN_LAYER 0.8
#define OPEN_BAND 0.7
#define OPEN_PATCH 0.3

/* A band or a patch counts from this many times the square of a pore with its grain. */
#define LEAST_AREA 3

/* A layer is cut into three bands each way, of which the outer ones have this share of its width. */
#define OUTER_BAND 0.12

/* The box must hold this share of the prism. */
#define LEAST_KEPT 0.2

typedef struct {
  const Sketch *sketch;
  double solid, spacing; /* the body's share of solid, and the length of a pore with its grain */
} Material;

static int64_t point_above(const Sketch *sketch, int axis, double position, Box limits) {
  return (int64_t)clamp(ceil(position / sketch_pitch(sketch, axis)), (double)limits.begin[axis],
                        (double)limits.end[axis]);
}

/* A leaning body is shortened, so that it loses at most a third of its width. */
static void place_ends(const Sketch *sketch, const Prism *prism, Box *box) {
  const int w = prism->axes[2];
  const double longest =
      prism->half[2] * fmin(prism->half[0], prism->half[1]) / 3 / hypot(prism->lean[0], prism->lean[1]);
  double reach[2];
  for (int high = 0; high < 2; high++) {
    const double *slant = prism->slants[high], lowest = prism->is_round ? 1.15 * hypot(slant[0], slant[1])
                                                                        : fabs(slant[0]) + fabs(slant[1]);
    reach[high] = prism->reach[LOW_END + high] - lowest - DOUBT;
    if (longest < prism->half[2]) reach[high] = fmin(reach[high], fmax(longest, prism->half[2] / 2));
  }
  const Box limits = *box;
  box->begin[w] = point_above(sketch, w, prism->centre[2] - reach[0], limits);
  box->end[w] = point_above(sketch, w, prism->centre[2] + reach[1], limits);
}

/* The points of a row that lie within the sides at both ends of the box, and so all along it. */
static Range common_span(const Sketch *sketch, const Prism *prism, Box box, int64_t row) {
  const int *axes = prism->axes;
  double spans[2][2];
  for (int high = 0; high < 2; high++)
    prism_span(prism, (double)row * sketch_pitch(sketch, axes[1]),
               (double)(high ? box.end[axes[2]] - 1 : box.begin[axes[2]]) * sketch_pitch(sketch, axes[2]),
               DOUBT, spans[high]);
  return (Range){point_above(sketch, axes[0], fmax(spans[0][0], spans[1][0]), box),
                 point_above(sketch, axes[0], fmin(spans[0][1], spans[1][1]), box)};
}

/* The section is convex, so a box lies within it if its first and last rows do. */
static void place_sides(const Sketch *sketch, const Prism *prism, Box *box) {
  const int u = prism->axes[0], v = prism->axes[1];
  const Box limits = *box;
  int64_t most = 0;
  box->end[u] = box->begin[u];
  for (int64_t first = limits.begin[v]; first < limits.end[v]; first++) {
    const Range low = common_span(sketch, prism, limits, first);
    for (int64_t last = first; last < limits.end[v] && low.begin < low.end; last++) {
      const Range high = common_span(sketch, prism, limits, last);
      const int64_t begin = clamp_whole(high.begin, low.begin, low.end),
                    end = clamp_whole(high.end, begin, low.end);
      if ((end - begin) * (last + 1 - first) <= most) continue;
      most = (end - begin) * (last + 1 - first);
      box->begin[u] = begin, box->end[u] = end, box->begin[v] = first, box->end[v] = last + 1;
    }
  }
}

/* Counts of all points and of the solid ones. Index 3 is of the sum over the bands. */
typedef struct {
  double points[4][4], solid[4][4];
  double point_area;
  int channels; /* of a ring: its lines along z that are open from end to end */
} Patches;

static int band_of(int64_t place, int64_t length) {
  const double share = ((double)place + 0.5) / (double)length;
  return (share > OUTER_BAND) + (share > 1 - OUTER_BAND);
}

static void add_point(const Material *material, const int64_t point[3], int row, int column,
                      Patches *patches) {
  for (int i = 0; i < 4; i++) {
    patches->points[i / 2 ? 3 : row][i % 2 ? 3 : column]++;
    patches->solid[i / 2 ? 3 : row][i % 2 ? 3 : column] += sketch_at(material->sketch, point) >= MARK_SOLID;
  }
}

static bool is_open(const Material *material, const Patches *patches) {
  for (int row = 0; row < 4; row++)
    for (int column = 0; column < 4; column++) {
      const int sums = (row == 3) + (column == 3);
      const double points = patches->points[row][column],
                   least = (double[]){OPEN_PATCH, OPEN_BAND, OPEN_LAYER}[sums];
      const bool counts = sums == 2 || points * patches->point_area >= LEAST_AREA * pow(material->spacing, 2);
      if (counts && patches->solid[row][column] < least * material->solid * points) return true;
    }
  return false;
}

static bool is_face_open(const Material *material, Box box, int face) {
  const int axis = face / 2, a = (axis + 1) % 3, b = (axis + 2) % 3;
  box = face_layer(box, face, 1);
  Patches patches = {.point_area = sketch_point_area(material->sketch, axis)};
  FOR_POINTS(point, box)
    add_point(material, point, band_of(point[a] - box.begin[a], box.end[a] - box.begin[a]),
              band_of(point[b] - box.begin[b], box.end[b] - box.begin[b]), &patches);
  return is_open(material, &patches);
}

static double volume_of(Box box) {
  return (double)((box.end[0] - box.begin[0]) * (box.end[1] - box.begin[1]) * (box.end[2] - box.begin[2]));
}

/* Only the faces that are not the volume's own. */
static void shave_box(const Material *material, Box *box) {
  const double volume = volume_of(*box);
  for (bool is_shaved = true; is_shaved && volume_of(*box) > volume / 8;) {
    is_shaved = false;
    for (int face = 0; face < 6; face++) {
      const int axis = face / 2;
      const bool is_cut = face % 2 ? box->end[axis] < material->sketch->count[axis] : box->begin[axis] > 0;
      if (!is_cut || box->end[axis] - box->begin[axis] < 2 || !is_face_open(material, *box, face)) continue;
      face % 2 ? box->end[axis]-- : box->begin[axis]++;
      is_shaved = true;
    }
  }
}

/* The points within a pitch inside a cylinder along z. */
static Patches ring_of(const Material *material, Box box, const double centre[2], double radius) {
  const Sketch *sketch = material->sketch;
  const int64_t length = box.end[2] - box.begin[2];
  Patches patches = {.point_area = sketch_point_area(sketch, 0)};
  for (int64_t j = 0; j < sketch->count[1]; j++)
    for (int64_t i = 0; i < sketch->count[0]; i++) {
      const double u = (double)i * sketch_pitch(sketch, 0) - centre[0],
                   v = (double)j * sketch_pitch(sketch, 1) - centre[1], depth = radius - sqrt(u * u + v * v);
      if (depth < 0 || depth >= sketch_pitch(sketch, 0)) continue;
      const int sector = (int)((atan2(v, u) + M_PI) / (2 * M_PI + 1e-9) * 3);
      const double before = patches.solid[3][3];
      for (int64_t k = 0; k < length; k++)
        add_point(material, (int64_t[]){i, j, box.begin[2] + k}, sector, band_of(k, length), &patches);
      patches.channels += patches.solid[3][3] - before < 0.1 * material->solid * (double)length;
    }
  return patches;
}

/* Makes the prism the upright cylinder that it holds within the box's slices. It also goes inside a groove
 * along the rim, unless there are such channels further in. Those do not tell a sleeve from the body, so
 * there it goes inside any ring of open space. */
static void straighten(const Material *material, Box box, double blur, Prism *prism) {
  const double pitch = sketch_pitch(material->sketch, 2), step = sketch_pitch(material->sketch, 0),
               half = (double)(box.end[2] - 1 - box.begin[2]) * pitch / 2,
               middle = (double)box.begin[2] * pitch + half;
  double *radius = prism->reach;
  *radius -= hypot(prism->lean[0], prism->lean[1]) * half / prism->half[2];
  for (int d = 0; d < 2; d++)
    prism->centre[d] += prism->lean[d] * (middle - prism->centre[2]) / prism->half[2], prism->lean[d] = 0;
  const double fitted = *radius - DOUBT;
  int channels = 0;
  for (int ring = (int)(fitted / 4 / step); ring * step < fitted && channels == 0; ring++)
    channels = ring_of(material, box, prism->centre, fitted - ring * step).channels;
  for (int ring = 0; ring * step < fitted / 4; ring++) {
    const Patches patches = ring_of(material, box, prism->centre, fitted - ring * step);
    const bool is_outermost = *radius - DOUBT < fitted - (ring - 0.5) * step,
               is_gap = channels
                            ? patches.solid[3][3] < OPEN_PATCH / 2 * material->solid * patches.points[3][3]
                            : patches.channels > 1;
    if (is_gap || (is_outermost && is_open(material, &patches))) *radius = fitted + DOUBT - (ring + 1) * step;
  }
  *radius -= blur;
}

static void describe_cylinder(const Sketch *sketch, const Prism *prism, Inscribed *found) {
  const double radius = prism->reach[0] - DOUBT;
  found->core = (Core){prism->centre[0] + 0.5, prism->centre[1] / sketch->aspect[1] + 0.5, radius};
  found->bounds = found->box;
  for (int d = 0; d < 2; d++) {
    found->bounds.begin[d] = point_above(sketch, d, prism->centre[d] - radius, sketch_box(sketch));
    found->bounds.end[d] = point_above(sketch, d, prism->centre[d] + radius, sketch_box(sketch));
  }
  int64_t inside = 0;
  Box section = sketch_box(sketch);
  for (int64_t row = 0; row < sketch->count[1]; row++)
    inside += clamp_whole(range_length(common_span(sketch, prism, section, row)), 0, INT64_MAX);
  found->corners = 1 - (double)inside / (double)(sketch->count[0] * sketch->count[1]);
}

void inscribe(const Sketch *sketch, Box limits, const Prism *prism, double blur, Inscribed *found) {
  *found = (Inscribed){limits, .is_round = prism->is_round && prism->axes[2] == 2 &&
                                           isfinite(prism->reach[0]) && sketch->count[2] > 1};
  place_ends(sketch, prism, &found->box);
  Box slab = found->box;
  if (volume_of(slab) > 0) place_sides(sketch, prism, &found->box);
  if (!(volume_of(found->box) > 0)) {
    *found = (Inscribed){limits, limits, .is_whole = false};
    return;
  }
  const Census census = sketch_census(sketch, found->box);
  const Material material = {sketch, census_share(&census, SOLID_MARKS), sketch_spacing(sketch, found->box)};
  shave_box(&material, &found->box);
  found->is_whole = volume_of(found->box) > LEAST_KEPT * prism->points;
  found->bounds = found->box;
  if (!found->is_round) return;
  Prism upright = *prism;
  slab.begin[2] = found->box.begin[2], slab.end[2] = found->box.end[2];
  straighten(&material, slab, blur, &upright);
  describe_cylinder(sketch, &upright, found);
}
