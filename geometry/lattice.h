/* The fluid-only list of nodes and its links, on a back end. */
#ifndef PERMEA_GEOMETRY_LATTICE_H
#define PERMEA_GEOMETRY_LATTICE_H

#include "geometry/mask.h"
#include "kernels/backend.h"

/* Places within a pair of population arrays are 32-bit. So many nodes would take 450 GB. */
#define LATTICE_NODE_LIMIT 2000000000LL

typedef struct {
  Pool pool;
  Faces faces;
  int64_t nodes;
  int64_t voxels; /* of the whole box */
  double walls;   /* the number of voxel faces that are no-slip walls */
  Grid host;      /* for the host to look nodes up in */
  Grid grid;      /* the same on the back end */
  Table table;
  Swap *swaps; /* the links that leave through open faces */
  int64_t swap_count;
} Lattice;

/* Every set voxel of `fluid` becomes a node. The mask is borrowed until lattice_destroy. */
Status lattice_create(Backend *backend, const Mask *fluid, Faces faces, Lattice **out, Error *err);
void lattice_destroy(Lattice *lattice);

#endif
