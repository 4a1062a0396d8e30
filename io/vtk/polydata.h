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

/* The arrays are borrowed. */
typedef struct {
  int64_t points, cells;
  const float *places_m, *normals; /* three for each point */
  const long long *corners;        /* three points for each cell */
} PolyTriangles;

Status vtk_write_triangles(const PolyTriangles *triangles, const char *path, Error *err);

#ifdef __cplusplus
}
#endif
