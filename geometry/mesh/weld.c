#include "geometry/mesh/weld.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

/* The side of a hashed cell, in tolerances. Most searches then look in one or two cells. */
enum { CELL_TOLERANCES = 8 };

typedef struct {
  float point[3], target[3];
  bool used;
} Vertex;

/* Open addressing, by the cell that a vertex lies in. */
typedef struct {
  const Surface *surface;
  uint64_t slots;
  Vertex *vertices;
} VertexTable;

static uint64_t first_slot(const VertexTable *table, const float point[3], const int shift[3]) {
  const Surface *surface = table->surface;
  Random hash = {0};
  for (int axis = 0; axis < 3; axis++) {
    const double tolerances = (point[axis] - surface->low.at[axis]) / surface->tolerance + shift[axis];
    hash.state = (hash.state ^ (uint64_t)(tolerances / CELL_TOLERANCES + 1.5)) * RANDOM_STRIDE;
  }
  return random_bits(&hash) % table->slots;
}

/* The point's own entry, or the free one that it would take. */
static Vertex *entry_of(const VertexTable *table, const float point[3]) {
  uint64_t slot = first_slot(table, point, (int[]){0, 0, 0});
  while (table->vertices[slot].used && !corners_equal(table->vertices[slot].point, point))
    slot = (slot + 1) % table->slots;
  return &table->vertices[slot];
}

/* A vertex within the tolerance that stays where it is, or else the point itself. */
static const float *find_target(const VertexTable *table, const float point[3]) {
  for (int corner = 0; corner < 8; corner++) {
    const int shift[3] = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
    for (uint64_t slot = first_slot(table, point, shift); table->vertices[slot].used;
         slot = (slot + 1) % table->slots) {
      const float *target = table->vertices[slot].target;
      if (vector_length(vector_subtract(vector_from(target), vector_from(point))) <=
          table->surface->tolerance)
        return target;
    }
  }
  return point;
}

/* True if the point is new and has to move. */
static bool enter_vertex(const VertexTable *table, const float point[3]) {
  Vertex *vertex = entry_of(table, point);
  if (vertex->used) return false;
  memcpy(vertex->target, find_target(table, point), sizeof vertex->target);
  memcpy(vertex->point, point, sizeof vertex->point);
  vertex->used = true;
  return !corners_equal(vertex->target, point);
}

Status weld_cracks(Surface *surface, const Edges *edges, bool *moved, Error *err) {
  VertexTable table = {surface, 3 * (uint64_t)edges->lone + 1, NULL};
  table.vertices = calloc(table.slots, sizeof *table.vertices);
  if (!table.vertices) return error_memory(err, "the mesh's open edges");
  *moved = false;
  for (int64_t side = 0; side < edges->sides; side++)
    for (int end = 0; end < 2 && edges->next[side] == side; end++)
      *moved |= enter_vertex(&table, side_end(&surface->triangles, side, end));
  if (*moved) {
#pragma omp parallel for
    for (int64_t side = 0; side < edges->sides; side++) {
      float *corner = surface->triangles.items[side / 3].corner[side % 3];
      const Vertex *vertex = entry_of(&table, corner);
      if (vertex->used) memcpy(corner, vertex->target, sizeof vertex->target);
    }
  }
  free(table.vertices);
  return STATUS_OK;
}
