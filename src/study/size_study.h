/* k against the size of sub-volumes, and whether the sample is large enough to stand for its material. */
#pragma once

#include "src/study/trial.h"

typedef enum { SIZE_STUDY_OFF, SIZE_STUDY_NESTED, SIZE_STUDY_TILED } SizeStudyMode;

typedef struct {
  SizeStudyMode mode;
  double tolerance; /* relative, on k; 0 for the default */
} SizeStudyOptions;

enum { SUBVOLUME_LIMIT = 64 + 27 + 8 + 1, SIZE_LIMIT = 8, SUBVOLUME_LEAST_SIDE = 8 };

typedef struct {
  Box box;       /* in the sample's voxels */
  double size_m; /* the edge of a cube of its volume, or of a square of its area in an image of one slice */
  Trial trial;
} Subvolume;

/* The means over the sub-volumes of one size. */
typedef struct {
  int first, count;
  double size_m, porosity, permeability_m2;
  double variation; /* the standard deviation of k over its mean; NaN for a single sub-volume */
} SizeClass;

typedef enum { VERDICT_REPRESENTATIVE, VERDICT_NOT_REPRESENTATIVE, VERDICT_INCONCLUSIVE } Verdict;

/* Both lists run from small to large, and end with the whole sample. */
typedef struct {
  SizeStudyOptions options;
  Faces faces; /* a part of a periodic cell is not periodic, so these may differ from the baseline's */
  int count, size_count;
  Subvolume points[SUBVOLUME_LIMIT];
  SizeClass sizes[SIZE_LIMIT];
  double drift;   /* k / the whole's - 1, at its largest over the sizes from half the side up; or NaN */
  double scatter; /* the relative error of the whole's k, at two standard deviations; NaN unless tiled */
  Verdict verdict;
  char reason[512]; /* worded like a message */
} SizeStudy;

/* Refuses a study whose smallest sub-volume is too thin for the ranks. Call it before the first solve. */
Status size_study_check(const Sample *sample, SizeStudyOptions options, Error *err);

/* An unconverged or interrupted solve is no failure: the verdict is then inconclusive. */
Status size_study_run(const Baseline *baseline, SizeStudyOptions options, SizeStudy *study, Error *err);
