/* The Darcy network: a coarse model of how pressure moves fluid between the pieces of the pore space. */
#pragma once

#include "src/lattice/lattice.h"

/* Conductances are for unit viscosity. All arrays are on the back end. */
typedef struct {
  Pool pool;
  Pieces pieces;
  Graph graph; /* one point a piece; its edges may lead to ghosts */
  Halo halo;
  int64_t edges;
  /* If a unit gradient along the axis moved the fluid with no pressure to resist it: */
  double *inflow;   /* what each piece would gain */
  double free_flow; /* the volume integral of the velocity */
} Network;

/* `reach`, in voxels squared, caps the mobility (see kernels/mobility.h). */
Status network_build(const Lattice *lattice, double reach, Network *network, Error *err);
void network_release(Network *network);
