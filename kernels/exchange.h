/* Exchanges between the back ends of neighbouring ranks. */
#pragma once

#include "kernels/backend.h"

/* The exchanges name back-end memory. What was queued before exchange_begin is sent, what is queued between
 * the two calls runs alongside, and what is queued after exchange_end sees what has come. A GPU's messages
 * pass through pinned host memory, unless the communicator reaches the GPU. */
void exchange_begin(Backend *backend, const Exchange exchanges[2]);
void exchange_end(Backend *backend, const Exchange exchanges[2]);

/* The layout of a list that a slab cuts off, such as that of its nodes. The first `edge[0]` items are known
 * to the rank before, and the last `edge[1]` to the rank after. Copies of theirs, the ghosts, follow the
 * list. */
typedef struct {
  int64_t count, edge[2], ghosts[2];
  int64_t shift[2]; /* from an item's number on the rank before or after to that of its ghost here */
} Halo;

/* Learns the numbers of ghosts. Both edges are 0 on a single rank. Collective, as are the functions below. */
Halo halo_agree(Comm *comm, int64_t count, int64_t first_edge, int64_t last_edge);

static inline int64_t halo_length(const Halo *halo) {
  return halo->count + halo->ghosts[0] + halo->ghosts[1];
}

/* Fills in the ghosts of an array of halo_length items, on the back end or on the host. */
void halo_update(Backend *backend, const Halo *halo, void *items, size_t item_bytes);
void halo_update_host(Comm *comm, const Halo *halo, void *items, size_t item_bytes);

/* Adds up an array on the back end over the ranks. */
void exchange_sum(Backend *backend, double *values, int64_t count);
