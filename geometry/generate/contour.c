/* Marching cubes without tables: the level's crossings of a cube's edges are joined across its faces into
 * loops. Along an axis of n voxels there are n + 4 nodes: the voxel centres, and two on each face of the box.
 * The outer of those two is always pore, so the cubes of no thickness between them yield the flat caps. */
#include "geometry/generate/contour.h"

#include <stdlib.h>

#include "base/order.h"

enum { MARGIN = 2 };

/* Vertices keep this share of an edge from its nodes, so that rounding cannot move one past a voxel centre.
 */
#define CLEARANCE 0.02

/* Bit a of a corner's number is its place along axis a. An edge is 3 * its lower corner + its axis. */
typedef struct {
  float value[8]; /* negative in the solid */
  double low[3], high[3];
} Cube;
enum { EDGE_NUMBERS = 24 };

static int edge_between(int a, int b) {
  return 3 * (a & b) + ((a ^ b) >> 1);
}

static Vector edge_crossing(const Cube *cube, int edge) {
  const int corner = edge / 3, along = edge % 3;
  const double from = cube->value[corner], to = cube->value[corner | 1 << along];
  Vector point;
  for (int axis = 0; axis < 3; axis++)
    point.at[axis] = corner >> axis & 1 ? cube->high[axis] : cube->low[axis];
  point.at[along] +=
      clamp(from / (from - to), CLEARANCE, 1 - CLEARANCE) * (cube->high[along] - cube->low[along]);
  return point;
}

/* Going round each face anticlockwise, leads the edge that enters the solid to the next that leaves it. */
static void link_edges(const Cube *cube, int next[EDGE_NUMBERS]) {
  for (int edge = 0; edge < EDGE_NUMBERS; edge++) next[edge] = -1;
  for (int face = 0; face < 6; face++) {
    const int axis = face / 2, side = face % 2, base = side << axis;
    const int u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3;
    const int ring[4] = {base, base | u, base | u | v, base | v};
    for (int i = 0; i < 4; i++) {
      if (cube->value[ring[i]] < 0 || cube->value[ring[(i + 1) % 4]] >= 0) continue;
      int j = i + 1;
      while (cube->value[ring[(j + 1) % 4]] < 0) j++;
      next[edge_between(ring[i], ring[(i + 1) % 4])] = edge_between(ring[j % 4], ring[(j + 1) % 4]);
    }
  }
}

/* A loop of six or more may cross one face twice. It fans out from its centre, since a diagonal could lie in
 * that face and be shared with the next cube. */
static bool add_loop(const Vector *loop, int count, Triangles *out) {
  const bool centred = count >= 6;
  Vector hub = loop[0];
  for (int i = 1; i < count && centred; i++)
    hub = vector_step(hub, 1.0 / (i + 1), vector_subtract(loop[i], hub));
  for (int i = centred ? 0 : 1; i < (centred ? count : count - 1); i++) {
    Triangle triangle;
    vector_store(hub, triangle.corner[0]);
    vector_store(loop[i], triangle.corner[1]);
    vector_store(loop[(i + 1) % count], triangle.corner[2]);
    if (!triangle_is_collapsed(&triangle) && !triangles_append(out, &triangle)) return false;
  }
  return true;
}

static bool contour_cube(const Cube *cube, Triangles *out) {
  int next[EDGE_NUMBERS];
  link_edges(cube, next);
  for (int start = 0; start < EDGE_NUMBERS; start++) {
    Vector loop[12];
    int count = 0;
    for (int edge = start; next[edge] >= 0;) {
      loop[count++] = edge_crossing(cube, edge);
      const int following = next[edge];
      next[edge] = -1;
      edge = following;
    }
    if (count > 0 && !add_loop(loop, count, out)) return false;
  }
  return true;
}

/* What one thread needs to contour the cubes between two planes of nodes. */
typedef struct {
  const LevelField *field;
  const Sampling *voxels;
  double voxel;
  int64_t nodes[3];
  float *centres, *planes[2];
  Triangles triangles;
} Layer;

/* In voxels. */
static double node_position(const Layer *layer, int axis, int64_t node) {
  return clamp((double)(node - MARGIN) + 0.5, 0, (double)layer->voxels->count[axis]);
}

/* A line of nodes with its centres filled in: a face lies half-way between the first and the last. */
static void fill_margins(float *line, int64_t nodes, int64_t stride) {
  const int64_t last = (nodes - 1) * stride;
  line[stride] = line[last - stride] = (line[MARGIN * stride] + line[last - MARGIN * stride]) / 2;
  line[0] = line[last] = 1;
}

static bool sample_plane(const Layer *layer, int64_t z, float *plane) {
  const int64_t *nodes = layer->nodes, *count = layer->voxels->count;
  for (int64_t i = 0; i < nodes[0] * nodes[1]; i++) plane[i] = 1;
  if (z == 0 || z == nodes[2] - 1) return true;
  Patch patch = sampling_patch(layer->voxels, 0, count[1], 0);
  patch.first.at[2] = fmod(node_position(layer, 2, z), (double)count[2]) * patch.step.at[2];
  if (!layer->field->sample(layer->field, &patch, layer->centres)) return false;
  for (int64_t y = 0; y < count[1]; y++) {
    float *line = plane + (y + MARGIN) * nodes[0];
    for (int64_t x = 0; x < count[0]; x++)
      line[x + MARGIN] = layer->centres[y * count[0] + x] - (float)layer->field->level;
    fill_margins(line, nodes[0], 1);
  }
  for (int64_t x = 0; x < nodes[0]; x++) fill_margins(plane + x, nodes[1], nodes[0]);
  return true;
}

static bool contour_layer(Layer *layer, int64_t z) {
  layer->triangles.count = 0;
  if (!sample_plane(layer, z, layer->planes[0]) || !sample_plane(layer, z + 1, layer->planes[1]))
    return false;
  for (int64_t y = 0; y + 1 < layer->nodes[1]; y++)
    for (int64_t x = 0; x + 1 < layer->nodes[0]; x++) {
      Cube cube;
      int solid = 0;
      for (int corner = 0; corner < 8; corner++) {
        cube.value[corner] =
            layer->planes[corner >> 2][(y + (corner >> 1 & 1)) * layer->nodes[0] + x + (corner & 1)];
        solid += cube.value[corner] < 0;
      }
      if (solid == 0 || solid == 8) continue;
      const int64_t node[3] = {x, y, z};
      for (int axis = 0; axis < 3; axis++) {
        cube.low[axis] = node_position(layer, axis, node[axis]) * layer->voxel;
        cube.high[axis] = node_position(layer, axis, node[axis] + 1) * layer->voxel;
      }
      if (!contour_cube(&cube, &layer->triangles)) return false;
    }
  return true;
}

/* One bit for each face of the box that the layer's triangles reach. */
static int faces_reached(const Layer *layer) {
  int faces = 0;
  for (int axis = 0; axis < 3; axis++) {
    const float end = (float)((double)layer->voxels->count[axis] * layer->voxel);
    for (int64_t i = 0; i < layer->triangles.count; i++) {
      const float position = layer->triangles.items[i].corner[0][axis];
      faces |= ((position == 0) | (position == end) << 1) << 2 * axis;
    }
  }
  return faces;
}

Status contour_build(const LevelField *field, const Sampling *voxels, double voxel, TriangleSink sink,
                     bool *fills_box, Error *err) {
  _Atomic Status status = STATUS_OK;
  int faces = 0;
#pragma omp parallel reduction(| : faces)
  {
    Layer layer = {.field = field, .voxels = voxels, .voxel = voxel};
    for (int axis = 0; axis < 3; axis++) layer.nodes[axis] = voxels->count[axis] + 2 * (int64_t)MARGIN;
    const size_t plane = (size_t)(layer.nodes[0] * layer.nodes[1]);
    layer.centres = calloc(3 * plane, sizeof *layer.centres);
    for (size_t i = 0; i < 2 && layer.centres; i++) layer.planes[i] = layer.centres + (i + 1) * plane;
#pragma omp for ordered schedule(dynamic)
    for (int64_t z = 0; z < layer.nodes[2] - 1; z++) {
      const bool ok = status == STATUS_OK && layer.centres && contour_layer(&layer, z);
      faces |= faces_reached(&layer);
#pragma omp ordered
      if (status == STATUS_OK)
        status =
            ok ? sink.take(sink.context, &layer.triangles, err) : error_memory(err, "a slice of the surface");
    }
    free(layer.centres);
    free(layer.triangles.items);
  }
  *fills_box = faces == 0x3f;
  return status;
}
