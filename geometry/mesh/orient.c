/* A patch is held together by edges with exactly two sides. An edge with more, where bodies touch, says
 * nothing of which way is out. */
#include "geometry/mesh/orient.h"

#include <string.h>

#include "base/grow.h"

static bool is_paired(const Edges *edges, int64_t side) {
  return edges->next[side] != side && edges->next[edges->next[side]] == side;
}

/* True if any two neighbours disagree. */
static bool join_patches(Surface *surface, const Edges *edges) {
  bool clash = false;
  for (int64_t i = 0; i < surface->given; i++) surface->group[i] = (uint32_t)(2 * i);
  for (int64_t side = 0; side < edges->sides; side++) {
    const int64_t other = edges->next[side];
    if (other > side || !is_paired(edges, side)) continue;
    const bool against = edges->rising[side] == edges->rising[other];
    surface_join(surface, side / 3, other / 3, against);
    clash |= against;
  }
  return clash;
}

static bool mark_minorities(Surface *surface, bool *wrong) {
  double *lead = calloc((size_t)surface->given, sizeof *lead); /* of the area wound like a patch's root */
  if (!lead) return false;
  for (int64_t i = 0; i < surface->given; i++) {
    const int64_t root = surface_find(surface, i, &wrong[i]);
    lead[root] += (wrong[i] ? -1 : 1) * vector_length(area_vector(&surface->triangles.items[i]));
  }
  for (int64_t i = 0; i < surface->given; i++) {
    bool unused = false;
    wrong[i] ^= lead[surface_find(surface, i, &unused)] < 0;
  }
  free(lead);
  return true;
}

/* Joins the triangles round an edge, and lists its uncancelled sides. It acts only on the ring's lowest. */
static bool settle_edge(Surface *surface, const Edges *edges, const bool *wrong, int64_t lowest,
                        Border *border) {
  int64_t excess = 0, side = lowest;
  do {
    if (side < lowest) return true;
    excess += edges->rising[side] != wrong[side / 3] ? 1 : -1;
    side = edges->next[side];
  } while (side != lowest);
  for (side = edges->next[lowest]; side != lowest; side = edges->next[side])
    surface_join(surface, lowest / 3, side / 3, false);
  const bool backwards = edges->rising[lowest] != (excess > 0);
  BorderSide open = {.triangle = (int32_t)(lowest / 3)};
  memcpy(open.from, side_end(&surface->triangles, lowest, backwards), sizeof open.from);
  memcpy(open.to, side_end(&surface->triangles, lowest, !backwards), sizeof open.to);
  for (int64_t i = 0; i < llabs(excess); i++) {
    BorderSide *items = grow(border->items, &border->capacity, border->count + 1, sizeof *items);
    if (!items) return false;
    border->items = items;
    items[border->count++] = open;
  }
  return true;
}

Status orient_surface(Surface *surface, const Edges *edges, Border *border, int64_t *reversed, Error *err) {
  surface->group = calloc((size_t)surface->given, sizeof *surface->group);
  surface->group_capacity = surface->given;
  bool *wrong = calloc((size_t)surface->given, sizeof *wrong);
  bool ok = surface->group && wrong;
  const bool clash = ok && join_patches(surface, edges);
  if (clash) ok = mark_minorities(surface, wrong);
  for (int64_t side = 0; side < edges->sides && ok; side++)
    if (clash || !is_paired(edges, side)) ok = settle_edge(surface, edges, wrong, side, border);
  *reversed = 0;
  for (int64_t i = 0; i < surface->given && ok; i++) {
    if (wrong[i]) triangle_reverse(&surface->triangles.items[i]);
    *reversed += wrong[i];
  }
  free(wrong);
  return ok ? STATUS_OK : error_memory(err, "the mesh's patches");
}
