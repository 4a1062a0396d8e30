/* The border is traced into loops, and each is closed by a fan of triangles. A fan may fold over itself,
 * since the folds cancel in the winding number. */
#include "geometry/mesh/holes.h"

#include <stdlib.h>

/* A cut that follows the triangles' own edges is ragged. It takes this many sides to tell it from a hole. */
enum { RAGGED_SIDES = 12, TURN_CHOICES = 16 };

/* In half sides of the box from its centre: far enough for triangles between such points to miss the box. */
#define FAR 7.0

typedef struct {
  const BorderSide *sides;
  int64_t count;
  Vector centre, area;
  double perimeter;
} Loop;

static Loop measure_loop(const BorderSide *sides, int64_t count) {
  Loop loop = {.sides = sides, .count = count};
  const Vector start = vector_from(sides[0].from);
  for (int64_t i = 0; i < count; i++) {
    const Vector from = vector_subtract(vector_from(sides[i].from), start);
    const Vector to = vector_subtract(vector_from(sides[i].to), start);
    loop.centre = vector_add(loop.centre, from);
    loop.area = vector_step(loop.area, 0.5, vector_cross(from, to));
    loop.perimeter += vector_length(vector_subtract(to, from));
  }
  loop.centre = vector_step(start, 1 / (double)count, loop.centre);
  return loop;
}

/* A crack runs back along itself. Its area is next to nothing, and so is that area's first moment, which
 * tells it from a wide loop whose parts face opposite ways. */
static bool is_crack(const Loop *loop, double tolerance) {
  Vector moment[3] = {{{0, 0, 0}}, {{0, 0, 0}}, {{0, 0, 0}}};
  double radius = 0;
  for (int64_t i = 0; i < loop->count; i++) {
    const Vector from = vector_subtract(vector_from(loop->sides[i].from), loop->centre);
    const Vector to = vector_subtract(vector_from(loop->sides[i].to), loop->centre);
    for (int axis = 0; axis < 3; axis++)
      moment[axis] = vector_step(moment[axis], (from.at[axis] + to.at[axis]) / 6, vector_cross(from, to));
    radius = fmax(radius, vector_length(from));
  }
  double area = vector_length(loop->area);
  for (int axis = 0; axis < 3; axis++) area = fmax(area, vector_length(moment[axis]) / radius);
  return area <= tolerance * loop->perimeter / 2;
}

static bool is_flat(const Loop *loop, double tolerance) {
  for (int64_t i = 0; i < loop->count; i++) {
    const Vector offset = vector_subtract(vector_from(loop->sides[i].from), loop->centre);
    if (fabs(vector_dot(offset, loop->area)) >= tolerance * vector_length(loop->area)) return false;
  }
  return true;
}

/* The faces of the box that a side opens on to. On an edge of the box, that is not the face which its own
 * triangle covers. */
static int side_faces(const Surface *surface, const BorderSide *side, double distance) {
  const int faces =
      surface_faces_near(surface, side->from, distance) & surface_faces_near(surface, side->to, distance);
  const int uncovered = faces & ~surface_faces_covered(surface, side->triangle);
  return uncovered ? uncovered : faces;
}

/* How near to the box's faces all of a loop's sides lie; negative if they do not follow the faces. */
static double distance_to_faces(const Surface *surface, const Loop *loop) {
  const double ragged = fmin(2 * loop->perimeter / (double)loop->count, 0.02 * surface_longest_side(surface));
  double distance = surface->tolerance;
  for (int64_t i = 0; i < loop->count; i++) {
    if (loop->count >= RAGGED_SIDES && !side_faces(surface, &loop->sides[i], distance)) distance = ragged;
    if (!side_faces(surface, &loop->sides[i], distance)) return -1;
  }
  return distance;
}

static bool add_fan(Surface *surface, const Loop *loop) {
  const Vector hub = loop->count == 3 ? vector_from(loop->sides[0].from) : loop->centre;
  for (const BorderSide *side = loop->sides; side < loop->sides + loop->count; side++)
    if (!surface_add(surface, vector_from(side->to), vector_from(side->from), hub, side->triangle))
      return false;
  return true;
}

/* A point far out from the middle of the lowest of `faces`. */
static Vector pole(const Surface *surface, int faces) {
  const int face = __builtin_ctz((unsigned)faces);
  Vector point = surface_centre(surface);
  point.at[face / 2] += (face % 2 ? FAR : -FAR) / 2 * surface_extent(surface).at[face / 2];
  return point;
}

/* Closes a loop that runs over several faces, wholly outside the box: each side is joined to its face's pole,
 * and the path from pole to pole to a point beyond the box's high corner. */
static bool add_wrap(Surface *surface, const Loop *loop, double distance) {
  const Vector apex = vector_step(surface_centre(surface), FAR / 2, surface_extent(surface));
  int before = side_faces(surface, &loop->sides[loop->count - 1], distance);
  surface->wrapped = true;
  for (const BorderSide *side = loop->sides; side < loop->sides + loop->count; side++) {
    const int faces = side_faces(surface, side, distance);
    const Vector from = vector_from(side->from), own = pole(surface, faces), last = pole(surface, before);
    if (!surface_add(surface, vector_from(side->to), from, own, side->triangle)) return false;
    if (faces != before && !(surface_add(surface, from, last, own, side->triangle) &&
                             surface_add(surface, own, last, apex, side->triangle)))
      return false;
    surface->cut_faces |= faces;
    before = faces;
  }
  return true;
}

static bool close_loop(Surface *surface, const BorderSide *sides, int64_t count, HoleCounts *openings) {
  const Loop loop = measure_loop(sides, count);
  const double distance = distance_to_faces(surface, &loop);
  int common_faces = ALL_FACES, outlines_cap = ALL_FACES;
  for (int64_t i = 0; i < count; i++) {
    surface_join(surface, sides[0].triangle, sides[i].triangle, false);
    const int faces = side_faces(surface, &sides[i], distance);
    common_faces &= faces;
    outlines_cap &= surface_faces_covered(surface, sides[i].triangle) & ~faces;
  }
  if (is_crack(&loop, surface->tolerance)) {
    openings->cracks++;
  } else if (common_faces) {
    openings->cuts++;
    surface->cut_faces |= common_faces;
  } else if (distance >= 0 && (outlines_cap || !is_flat(&loop, surface->tolerance))) {
    openings->cuts++;
    return add_wrap(surface, &loop, distance);
  } else {
    openings->holes++;
    openings->hole_area += vector_length(loop.area);
  }
  return add_fan(surface, &loop);
}

static int compare_sides(const void *left, const void *right) {
  const BorderSide *a = left, *b = right;
  const int by_start = corners_compare(a->from, b->from);
  return by_start ? by_start : corners_compare(a->to, b->to);
}

/* A vertex goes by the number of the first side that leaves it in the sorted border. */
static int64_t vertex_at(const Border *border, const float point[3]) {
  int64_t low = 0, high = border->count - 1;
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (corners_compare(border->items[middle].from, point) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

static Vector direction(const BorderSide *side) {
  const Vector along = vector_subtract(vector_from(side->to), vector_from(side->from));
  return vector_scale(along, 1 / vector_length(along));
}

/* Moves to `first` the side from its vertex that turns back most sharply, as the far lip of a crack does. */
static void choose_turn(Border *border, int64_t first, const BorderSide *arrival) {
  BorderSide *items = border->items;
  for (int64_t i = first + 1; i < border->count && i < first + TURN_CHOICES; i++) {
    if (!corners_equal(items[i].from, arrival->to)) break;
    if (vector_dot(direction(&items[i]), direction(arrival)) >=
        vector_dot(direction(&items[first]), direction(arrival)))
      continue;
    const BorderSide sharper = items[i];
    items[i] = items[first];
    items[first] = sharper;
  }
}

typedef struct {
  int64_t taken; /* how many of the sides that leave it have been walked */
  int64_t place; /* the length of the path just after leaving it, or 0 if it is not on the path */
} BorderVertex;

/* Walks on from a vertex until the path is used up, cutting off a loop whenever the path meets itself. */
static bool walk(Surface *surface, Border *border, int64_t vertex, BorderVertex *vertices, BorderSide *path,
                 HoleCounts *openings) {
  int64_t length = 0;
  do {
    const int64_t side = vertex + vertices[vertex].taken++;
    if (length > 0) choose_turn(border, side, &path[length - 1]);
    path[length++] = border->items[side];
    vertices[vertex].place = length;
    vertex = vertex_at(border, border->items[side].to);
    const int64_t start = vertices[vertex].place - 1;
    if (start < 0) continue;
    if (!close_loop(surface, path + start, length - start, openings)) return false;
    while (length > start) vertices[vertex_at(border, path[--length].from)].place = 0;
  } while (length > 0);
  return true;
}

Status holes_close(Surface *surface, Border *border, HoleCounts *openings, Error *err) {
  *openings = (HoleCounts){0};
  if (border->count == 0) return STATUS_OK;
  qsort(border->items, (size_t)border->count, sizeof *border->items, compare_sides);
  BorderVertex *vertices = calloc((size_t)border->count, sizeof *vertices);
  BorderSide *path = calloc((size_t)border->count, sizeof *path);
  bool ok = vertices && path;
  for (int64_t side = 0; side < border->count && ok; side++) {
    const int64_t vertex = vertex_at(border, border->items[side].from);
    if (side >= vertex + vertices[vertex].taken) ok = walk(surface, border, vertex, vertices, path, openings);
  }
  free(vertices);
  free(path);
  return ok ? STATUS_OK : error_memory(err, "closing the mesh's holes");
}
