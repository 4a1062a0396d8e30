/* Winds neighbouring triangles the same way, and finds where the surface is open. */
#pragma once

#include "geometry/mesh/edges.h"

/* A side that no other side cancels. As many of them leave each vertex as reach it. */
typedef struct {
  float from[3], to[3];
  int32_t triangle;
} BorderSide;

/* Zero-initialised, it is an empty list. `items` is released with free. */
typedef struct {
  int64_t count, capacity;
  BorderSide *items;
} Border;

/* Groups the triangles that are connected, and reverses those wound against most of their patch's area.
 * Counts them in *reversed, and lists the border that is left. `edges` is then out of date. */
Status orient_surface(Surface *surface, const Edges *edges, Border *border, int64_t *reversed, Error *err);
