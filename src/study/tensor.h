/* The permeability tensor, from the flows along each axis. See docs/method/accuracy.md. */
#pragma once

#include "src/solver/diagnostics.h"

typedef enum {
  TENSOR_PERIODIC,  /* the mean velocities in a periodic cell, as they are */
  TENSOR_GRADIENTS, /* the mean velocities against the mean pressure gradients */
  TENSOR_DRIVES,    /* against the applied gradients, where the mean ones are too much alike */
} TensorMethod;

/* Only the first `order` rows, columns and principal values are filled in. */
typedef struct {
  int order;
  TensorMethod method;
  double k[3][3];          /* the velocity along the row's axis, for a gradient along the column's */
  double asymmetry;        /* as measured: the largest gap across the diagonal, over the largest entry */
  double principal[3];     /* from the largest */
  double directions[3][3]; /* a unit vector for each of those, whose largest component is positive */
} PermeabilityTensor;

/* From the flows along the first `order` axes, in the unit of their velocities. The flow along a blocked axis
 * is all zeros. Unless the cell is periodic, the tensor is made symmetric, with no negative principal value.
 */
PermeabilityTensor tensor_assemble(const VolumeAverages *flows, int order, bool periodic);
