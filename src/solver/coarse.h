/* The pore network of a lattice, with its solver: the coarse model that corrects a field on the nodes. */
#pragma once

#include "src/solver/darcy.h"

typedef struct {
  Network network;
  Darcy darcy;
} CoarseSolver;

/* `reach` is as for network_build. */
Status coarse_build(const Lattice *lattice, double reach, CoarseSolver *coarse, Error *err);
void coarse_release(CoarseSolver *coarse);
double coarse_bytes(double nodes, int dimensions);

/* Leaves in darcy.pressure the network's answer to a unit force. Returns the mean mobility of the sample as a
 * whole. */
double coarse_drive(CoarseSolver *coarse, const Lattice *lattice);

/* darcy.source = keep * darcy.source + weight * each piece's total of `values`, which has one a node. */
void coarse_gather(CoarseSolver *coarse, Precision precision, const void *values, double keep, double weight);
