#pragma once

/* A cylinder along z. Voxel i spans i to i + 1, so the middle of a slice 100 wide is 50. A voxel is inside if
 * its centre is. The radius counts voxels along x. */
typedef struct {
  double x, y, radius;
} Core;
