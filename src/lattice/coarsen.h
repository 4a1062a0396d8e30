/* Coarser and coarser copies of a network, made on the host for its multigrid solver. */
#pragma once

#include "src/lattice/network.h"

/* A network in the host's memory. Zero-initialise, and release with host_network_release, after a failure
 * too. */
typedef struct {
  Graph graph;
  Halo halo;
  Voxel *block; /* of each point */
  /* How the points of the finer network, if there is one, make up these: */
  uint32_t *parent;      /* of each finer point and ghost */
  uint32_t *first_child; /* of each point, into `children`, and then their number */
  uint32_t *children;
} HostNetwork;

Status host_network_fetch(const Network *network, HostNetwork *host, Error *err);

/* Merges the connected points of each 2 x 2 x 2 group of blocks, and adds up their conductances. No group
 * spans a cut. `comm` is NULL for a network that every rank holds whole. */
Status host_network_coarsen(const HostNetwork *fine, Comm *comm, HostNetwork *coarse, Error *err);

/* Replaces the ranks' parts of a coarsened network by the whole, on every rank. Points of other ranks then
 * have no children. */
Status host_network_gather(const HostNetwork *fine, Comm *comm, HostNetwork *coarse, Error *err);

void host_network_release(HostNetwork *host);

static inline int64_t host_network_edges(const HostNetwork *host) {
  return host->graph.first[host->graph.count];
}
