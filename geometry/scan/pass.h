/* One parallel pass over the slices of a crop. */
#pragma once

#include "geometry/mask.h"
#include "geometry/scan/shading.h"
#include "io/volume.h"

/* `slice` holds the crop's rows with no padding; z counts from this rank's first slice. */
typedef void SliceVisitor(void *context, int thread, int64_t z, const void *slice);

typedef struct {
  const Volume *volume;
  const Shading *shading; /* if not NULL, it is removed, and the samples become floats */
  ScalarType type;
  Box box;
  int64_t size[3]; /* of the box */
  int64_t group;   /* this many slices in a row go to one thread, in order; it divides size[2] */
  Comm *comm;      /* whose ranks share the slices as they do a mask of the groups; or NULL */
  Range own;       /* of the groups */
  int threads;     /* a visitor's `thread` is below this */
  int64_t every;   /* only one group in so many is read */
  bool (*wants)(const void *context, int64_t z); /* if not NULL, it picks the groups that are read */
} Pass;

Pass pass_plan(const Volume *volume, const Shading *shading, Box box, int64_t group, Comm *comm);

/* Collective. Where several slices are faulty, the error is that of the first. */
Status pass_run(const Pass *pass, SliceVisitor *visit, void *context, Error *err);
