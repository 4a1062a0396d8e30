/* From values on fluid nodes to a file of fields in SI units. */
#ifndef PERMEA_STUDY_FIELD_H
#define PERMEA_STUDY_FIELD_H

#include "io/vtk/image.h"
#include "src/study/sample.h"

/* A flow, and the box that it fills: the sample, or the sample between buffers. It only borrows. On several
 * ranks, its masks and nodes are those of one slab. */
typedef struct {
  const Mask *pore;
  const Mask *fluid;     /* the nodes, in raster order */
  const float *values;   /* four arrays of one value a node: pressure, then velocity */
  const float *vortices; /* NULL, or four more that need no scaling: the Q-criterion, then vorticity */
  int64_t nodes;
  Faces faces;
  double voxel_m, corner_m[3];
  int64_t run_in, run_out;          /* the buffers, in voxels */
  double pressure_pa, velocity_m_s; /* of a value of 1 */
  double gradient_pa_m;             /* of a pressure to add, which falls to 0 at the outlet face */
} Field;

/* The position along the axis of the sample's outlet face. */
static inline int64_t field_sample_end(const Field *field) {
  return mask_whole_side(field->fluid, field->faces.axis) - field->run_out;
}

/* The pressure that a value stands for, at a place so many voxels from the inlet face. */
static inline double field_pressure_pa(const Field *field, double value, double along) {
  const double to_outlet = (double)mask_whole_side(field->fluid, field->faces.axis) - along;
  return field->pressure_pa * value + field->gradient_pa_m * to_outlet * field->voxel_m;
}

/* Host memory for the values. */
static inline double field_bytes(double nodes) {
  return 6 * sizeof(float) * nodes; /* two of them are taken while copying */
}

/* Host memory for writing them and their streamlines. */
static inline double field_output_bytes(double nodes, double voxels) {
  return 3 * sizeof(float) * nodes + voxels / 16;
}

/* Disk space for the whole field. It is base64 text, in which solid packs well. */
static inline double field_disk_bytes(double nodes, double voxels) {
  return 4.0 / 3 * (4 * sizeof(float) + 1) * (nodes + 0.05 * voxels);
}

/* The highest speed among the values. */
double field_peak(const float *values, int64_t nodes);

enum {
  FIELD_VELOCITY = 1,
  FIELD_PRESSURE = 2,
  FIELD_PORE = 4,
  FIELD_VORTICITY = 8,
  FIELD_Q_CRITERION = 16,
  FIELD_ALL = 31
};

/* What to write. */
typedef struct {
  unsigned arrays;
  ImageWindow window;
  int slabs; /* 0 chooses */
} FieldOptions;

#define FIELD_DEFAULTS ((FieldOptions){FIELD_ALL, {BOX_WHOLE, 1}, 0})

/* Checks that the request's box lies in a sample of this size. */
Status field_check(const FieldOptions *request, const int64_t size[3], Error *err);

/* Fills in what a request leaves open. Its box is in the sample's voxels, and takes in the buffer at each end
 * that it reaches. Several ranks always write slabs. */
Status field_plan(FieldOptions request, const Field *field, FieldOptions *plan, Error *err);

static inline const char *field_extension(const FieldOptions *plan) {
  return plan->slabs > 1 ? "pvti" : "vti";
}

/* Writes a VTK image. Velocity and pressure are zero where there is no node. Collective. */
Status field_write(const Field *field, const FieldOptions *plan, const char *path, Progress progress,
                   Error *err);

/* Fills `values` with one of the arrays, as field_write gives it, with x running fastest. */
Status field_spread(const Field *field, unsigned array, void *values, Error *err);

#endif
