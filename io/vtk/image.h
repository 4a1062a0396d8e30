/* Fields on a voxel grid, as a VTK image file. */
#ifndef PERMEA_IO_VTK_IMAGE_H
#define PERMEA_IO_VTK_IMAGE_H

#include <stdint.h>

#include "src/base/error.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The arrays are borrowed and hold one entry a voxel, with x fastest. */
typedef struct {
  int64_t size[3];
  double voxel_m;
  double corner_m[3];  /* the low corner of the first voxel */
  float *velocity_m_s; /* three components a voxel */
  float *pressure_pa;
  uint8_t *pore;
} FlowImage;

/* Writes point arrays `velocity`, `pressure` and `pore` at the voxel centres, whole or not at all. */
Status vtk_write_image(const FlowImage *image, const char *path, Error *err);

#ifdef __cplusplus
}
#endif
#endif
