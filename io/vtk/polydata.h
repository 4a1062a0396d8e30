/* Lines and surfaces, as .vtp files that are written whole or not at all. */
#pragma once

#include <stdint.h>

#include "base/error.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each cell is a polyline through consecutive points. The arrays are borrowed. */
typedef struct {
  int32_t points, cells;
  float *places_m; /* three for each point */
  float *speed_m_s, *pressure_pa, *time_s;
  int32_t *starts; /* each cell's first point, and then the number of points */
  int32_t *line;
  uint8_t *arrived;
} Polylines;

/* With point arrays `speed`, `pressure` and `travel_time`, and cell arrays `line` and `arrived`. */
Status vtk_write_lines(const Polylines *lines, const char *path, Error *err);

/* A body, as values on a grid that are LEVEL_INSIDE or more within it. x is fastest. */
enum { LEVEL_INSIDE = 128 };

typedef struct {
  int64_t size[3];
  double spacing_m, origin_m[3];
  uint8_t *values;
} Levels;

/* Writes the body's surface with outward normals. Points beyond the box `bounds_m`, which is the low corner
 * and then the high one, are moved onto it. */
Status vtk_write_surface(const Levels *levels, const double bounds_m[6], const char *path, int64_t *triangles,
                         Error *err);

#ifdef __cplusplus
}
#endif
