/* Finds the porous body in a volume that also holds air, a sleeve or padding. */
#pragma once

#include "geometry/region/cylinder.h"
#include "geometry/region/sketch.h"

typedef enum {
  REGION_WHOLE,   /* the body fills the box, or there is none: a tube, a cell or a lone obstacle */
  REGION_BLOCK,   /* it is any other than the next */
  REGION_ROUND,   /* it is a cylinder along z */
  REGION_UNCLEAR, /* there is open space, but the porous parts form no one body of several pores */
} RegionKind;

/* In the volume's voxels. */
typedef struct {
  RegionKind kind;
  Box box;        /* the largest within the body, or within its main part */
  Core core;      /* if it is round: the largest within it, along the box's slices */
  bool has_space; /* some of what lies around it is open */
  bool has_solid; /* and some of it solid */
} Region;

/* Adds the slices that the sketch wants, and finishes it. Collective. */
typedef Status Drawing(const void *context, Sketch *sketch, Error *err);

typedef struct {
  int64_t size[3];
  double aspect[3]; /* as a sketch has it */
  double blur;      /* how many voxels into the body its surroundings show */
  Drawing *draw;
  const void *context;
} RegionSearch;

/* Collective. Every rank finds the same. */
Status region_find(const RegionSearch *search, Region *region, Error *err);
Status region_find_in_mask(const Mask *pore, Region *region, Error *err);
