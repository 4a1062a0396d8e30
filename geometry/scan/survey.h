/* Grey values at points spread over a few slices of a scan, from which its phases are roughly known before
 * the sample has been found. */
#pragma once

#include "geometry/region/core.h"
#include "geometry/scan/pass.h"
#include "geometry/scan/scan.h"

enum { SURVEY_SIDE = 80, SURVEY_SLICES = 24 };

/* Its values are means of 3 x 3 voxels. */
typedef struct {
  float x, y;      /* in the file's voxels */
  float stored;    /* the voxel's own value */
  float value;     /* this and the next two are negated if the pores are bright */
  float low, high; /* the extremes of it and of four more, two voxels away */
  int slice;       /* counts those of the survey */
} GreyPoint;

typedef struct {
  Box box;
  bool has_core;
  Ellipse core; /* in the box's voxels */
  float sign;   /* -1 if the pores are bright */
} SurveyArea;

typedef struct {
  SurveyArea area;
  GreyPoint *points;
  int64_t count;
  bool has_few_values; /* it is a mask or a label image */
  /* As the points have them, and NaN if they show no edges: */
  double pore, solid; /* the two sides of most edges, which understate the contrast a little */
  double quiet;       /* high - low where there is only noise */
} Survey;

/* Every rank reads the same. The caller frees the points, after a failure too. */
Status survey_take(const Volume *volume, SurveyArea area, Comm *comm, Survey *survey, Error *err);

/* The finite points of one slice of a pass over the area, of which there are at most SURVEY_SIDE squared.
 * Returns how many. */
int64_t survey_slice(const SurveyArea *area, ScalarType type, const void *slice, GreyPoint *points);
