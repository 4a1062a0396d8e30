/* Which triangles share each edge. Side 3 t + k of the mesh runs from corner k of triangle t to the next. */
#pragma once

#include "base/error.h"
#include "geometry/mesh/surface.h"

typedef struct {
  int64_t sides, lone; /* a lone side shares its edge with no other */
  int32_t *next;       /* the sides along one edge form a ring, in no fixed order */
  bool *rising;        /* which way each side runs along its edge */
} Edges;

/* Matches sides whose ends are exactly equal. Call edges_release afterwards, on failure too. */
Status edges_match(const Triangles *triangles, Edges *edges, Error *err);
void edges_release(Edges *edges);

/* End 0 is where a side starts, and end 1 where it stops. */
static inline const float *side_end(const Triangles *triangles, int64_t side, int end) {
  return triangles->items[side / 3].corner[(side + end) % 3];
}
