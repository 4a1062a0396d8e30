/* What can be known of a mask before the long work of making it. */
#pragma once

#include "base/faces.h"
#include "geometry/mask.h"

/* Each is for one voxel of the mask to come. One that cannot be told is 0. */
typedef struct {
  double porosity;
  double connected; /* the pore that is known to carry flow */
  double runs;      /* of pore along x */
} PoreEstimate;

typedef struct {
  int64_t size[3]; /* after any crop */
  /* Looks at a small stand-in for the mask, which takes up to a second or so. Not collective. */
  Status (*estimate)(const void *source, Faces faces, PoreEstimate *out, Error *err);
  const void *source;
} Preview;

/* Is shown a preview, and may refuse the sample. Collective. */
typedef struct {
  Status (*check)(const void *context, const Preview *preview, Error *err);
  const void *context;
} Admission;

/* Sets the porosity and the runs from a stand-in whose voxels are `coarseness` times as long along x. */
void preview_measure(const Mask *pore, double coarseness, PoreEstimate *estimate);

/* Sets the connected pore to the share of this mask that carries flow. */
Status preview_connect(const Mask *pore, Faces faces, PoreEstimate *estimate, Error *err);
