/* Sums over a steady creeping flow: its volume averages. */
#pragma once

#include "kernels/d3q19.h"
#include "kernels/layer.h"

typedef struct {
  const void *density;
  Layer layer;
} AverageArgs;

/* For each voxel of the layer: sums the density, and counts the nodes. */
PORTABLE void diagnose_layer(const AverageArgs *a, int64_t index, double sum[2]) {
  const Voxel v = layer_voxel(&a->layer, index, 0);
  if (!grid_has_node(&a->layer.grid, v)) return;
  sum[0] += (double)((const real *)a->density)[grid_rank(&a->layer.grid, v)];
  sum[1] += 1;
}
