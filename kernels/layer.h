/* The layer of voxels on one face of a grid. */
#pragma once

#include "kernels/grid.h"

typedef struct {
  Grid grid;
  int axis;
  bool high;
} Layer;

PORTABLE int64_t layer_area(const Grid *grid, int axis) {
  return (int64_t)grid->size[(axis + 1) % 3] * grid->size[(axis + 2) % 3];
}

/* One of its voxels, which are counted in raster order, or the voxel so many `steps` outwards from that. */
PORTABLE Voxel layer_voxel(const Layer *layer, int64_t index, int steps) {
  const int axis = layer->axis, width = axis == 0 ? layer->grid.size[1] : layer->grid.size[0];
  const int length =
      axis == 0 ? layer->grid.size[0] : (axis == 1 ? layer->grid.size[1] : layer->grid.size[2]);
  const int fast = (int)(index % width), slow = (int)(index / width),
            at = layer->high ? length - 1 + steps : -steps;
  const Voxel v = {
      {axis == 0 ? at : fast, axis == 1 ? at : (axis == 0 ? fast : slow), axis == 2 ? at : slow}};
  return v;
}

/* Whether another rank's slab lies beyond it. */
PORTABLE bool layer_is_cut(const Layer *layer) {
  return layer->axis == 2 && layer->grid.cut[layer->high];
}
