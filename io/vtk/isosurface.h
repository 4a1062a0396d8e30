/* The surface of a body, by VTK's flying edges. */
#pragma once

#include <stdbool.h>

#include "io/vtk/polydata.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A body, as values on a grid that are LEVEL_INSIDE or more within it. x is fastest. */
enum { LEVEL_INSIDE = 128 };

typedef struct {
  int64_t size[3];
  double spacing_m, origin_m[3];
  uint8_t *values;
} Body;

typedef struct {
  PolyTriangles triangles;
  void *owner; /* of their arrays */
} Isosurface;

/* The normals point outwards. Points beyond the box `bounds_m`, which is the low corner and then the high
 * one, are moved onto it. False if memory ran out. The caller calls contour_release, after a failure too. */
bool isosurface_build(const Body *levels, const double bounds_m[6], Isosurface *isosurface);
void isosurface_release(Isosurface *isosurface);

#ifdef __cplusplus
}
#endif
