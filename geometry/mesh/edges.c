/* A hash table, filled by all threads at once, holds the first side seen along each edge. */
#include "geometry/mesh/edges.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

enum { SLOTS_PER_TRIANGLE = 4, LOOK_AHEAD = 48 };

static uint64_t hash_point(const float point[3]) {
  Random hash = {0};
  for (int axis = 0; axis < 3; axis++) {
    const float position = point[axis] + 0.0F; /* makes -0 into 0 */
    uint32_t bits = 0;
    memcpy(&bits, &position, sizeof bits);
    hash.state = (hash.state ^ bits) * RANDOM_STRIDE;
  }
  return random_bits(&hash);
}

/* The same for both directions of an edge. */
static uint64_t first_slot(const Triangles *triangles, int64_t side, uint64_t slots) {
  const uint64_t hash = hash_point(side_end(triangles, side, 0)) + hash_point(side_end(triangles, side, 1));
  return (hash >> 32) * slots >> 32;
}

static bool same_edge(const Triangles *triangles, const Edges *edges, int64_t a, int64_t b) {
  const bool opposed = edges->rising[a] != edges->rising[b];
  return corners_equal(side_end(triangles, a, 0), side_end(triangles, b, opposed)) &&
         corners_equal(side_end(triangles, a, 1), side_end(triangles, b, !opposed));
}

/* The side that holds this one's edge in the table, which it takes if none does. A slot is a side + 1, or 0.
 */
static int32_t claim_edge(const Triangles *triangles, const Edges *edges, int32_t side, int32_t *table,
                          uint64_t slots) {
  for (int32_t *slot = table + first_slot(triangles, side, slots);; slot++) {
    if (slot == table + slots) slot = table;
    int32_t held = 0;
    if (__atomic_compare_exchange_n(slot, &held, side + 1, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return side;
    if (same_edge(triangles, edges, side, held - 1)) return held - 1;
  }
}

Status edges_match(const Triangles *triangles, Edges *edges, Error *err) {
  const int64_t sides = 3 * triangles->count;
  const uint64_t slots = SLOTS_PER_TRIANGLE * (uint64_t)triangles->count;
  *edges = (Edges){.sides = sides};
  edges->next = malloc((size_t)sides * sizeof *edges->next);
  edges->rising = malloc((size_t)sides * sizeof *edges->rising);
  int32_t *table = edges->next && edges->rising ? calloc(slots, sizeof *table) : NULL;
  if (!table) return error_memory(err, "the mesh's edges");
  int64_t lone = 0;
#pragma omp parallel
  {
#pragma omp for
    for (int64_t side = 0; side < sides; side++) {
      edges->next[side] = (int32_t)side;
      edges->rising[side] = corners_compare(side_end(triangles, side, 0), side_end(triangles, side, 1)) < 0;
    }
#pragma omp for
    for (int64_t side = 0; side < sides; side++) {
      if (side + LOOK_AHEAD < sides)
        __builtin_prefetch(&table[first_slot(triangles, side + LOOK_AHEAD, slots)]);
      const int32_t holder = claim_edge(triangles, edges, (int32_t)side, table, slots);
      if (holder != side)
        edges->next[side] = __atomic_exchange_n(&edges->next[holder], (int32_t)side, __ATOMIC_RELAXED);
    }
#pragma omp for reduction(+ : lone)
    for (int64_t side = 0; side < sides; side++) lone += edges->next[side] == side;
  }
  free(table);
  edges->lone = lone;
  return STATUS_OK;
}

void edges_release(Edges *edges) {
  free(edges->next);
  free(edges->rising);
  *edges = (Edges){0};
}
