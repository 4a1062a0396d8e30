/* From values on fluid nodes to a file of fields in SI units. */
#ifndef PERMEA_STUDY_FIELD_H
#define PERMEA_STUDY_FIELD_H

#include "src/study/sample.h"

typedef struct {
  const Mask *fluid;   /* the nodes, in raster order */
  const float *values; /* four arrays of one value a node: pressure, then velocity */
  int64_t nodes;
  int axis;
  double pressure_pa, velocity_m_s; /* of a value of 1 */
  double gradient_pa_m;             /* of a pressure to add, which falls to 0 at the outlet face */
} Field;

/* Host memory for the values, and for writing them. */
static inline double field_bytes(double nodes) {
  return 6 * sizeof(float) * nodes; /* two of them are taken while copying */
}

static inline double field_output_bytes(double voxels) {
  return (4 * sizeof(float) + 1) * voxels;
}

/* The highest speed among the values. */
double field_peak(const float *values, int64_t nodes);

/* Writes a VTK image. Velocity and pressure are zero where there is no node. */
Status field_write(const Sample *sample, const Field *field, const char *path, Error *err);

#endif
