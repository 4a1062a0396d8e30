/* Fields on a voxel grid. They are asked for row by row, so no dense array is needed. */
#pragma once

#include "base/box.h"
#include "base/comm.h"

typedef enum { IMAGE_FLOAT, IMAGE_BYTE } ImageType;

typedef struct {
  const char *name; /* of letters, digits and underscores */
  ImageType type;
  int components;
  /* Fills in one whole row, with the components of each voxel together. `row` is zero to begin with. Several
   * threads call it at once. */
  void (*fill_row)(const void *context, int64_t y, int64_t z, void *row);
  const void *context;
} ImageArray;

/* The first array of one float component becomes the active scalars, and the first of three the vectors. */
typedef struct {
  int64_t size[3];
  double voxel_m;
  double corner_m[3]; /* the low corner of the first voxel */
  const ImageArray *arrays;
  int array_count;
  /* Where ranks share the image, the slices of this one, from the first of which fill_row's z counts. */
  Comm *comm;
  Range held;
} Image;

/* The voxels to write: every `step`th along each axis of a box within the image, from its first. */
typedef struct {
  Box box;
  int step;
} ImageWindow;

static inline int64_t window_points(ImageWindow window, int axis) {
  return (window.box.end[axis] - window.box.begin[axis] + window.step - 1) / window.step;
}
