#include "kernels/exchange.h"

void exchange_begin(Backend *backend, const Exchange exchanges[2]) {
  if (backend->calls->mark) backend->calls->mark(backend);
  else comm_exchange_begin(backend->comm, exchanges);
}

static void exchange_through_host(Backend *backend, const Exchange exchanges[2]) {
  size_t bytes = 0;
  for (int side = 0; side < 2; side++)
    bytes += exchanges[side].outgoing_bytes + exchanges[side].incoming_bytes;
  char *next = backend->calls->stage(backend, bytes);
  Exchange staged[2] = {exchanges[0], exchanges[1]};
  for (int side = 0; side < 2; side++) {
    backend->calls->copy_aside(backend, next, exchanges[side].outgoing, exchanges[side].outgoing_bytes);
    staged[side].outgoing = next;
    staged[side].incoming = next += exchanges[side].outgoing_bytes;
    next += exchanges[side].incoming_bytes;
  }
  comm_exchange(backend->comm, staged);
  for (int side = 0; side < 2; side++)
    backend->calls->copy_aside(backend, exchanges[side].incoming, staged[side].incoming,
                               exchanges[side].incoming_bytes);
}

void exchange_end(Backend *backend, const Exchange exchanges[2]) {
  if (!backend->calls->mark) {
    comm_exchange_end(backend->comm);
  } else if (backend->comm->reaches_gpu) {
    backend->calls->copy_aside(backend, NULL, NULL, 0);
    comm_exchange(backend->comm, exchanges);
  } else {
    exchange_through_host(backend, exchanges);
  }
}

Halo halo_agree(Comm *comm, int64_t count, int64_t first_edge, int64_t last_edge) {
  const int64_t own[2][2] = {{0, first_edge}, {count - last_edge, last_edge}};
  int64_t theirs[2][2] = {{0, 0}, {0, 0}};
  const size_t bytes = sizeof *own;
  if (comm_size(comm) > 1)
    comm_exchange(comm, (Exchange[2]){{own[0], bytes, theirs[0], bytes}, {own[1], bytes, theirs[1], bytes}});
  return (Halo){count,
                {first_edge, last_edge},
                {theirs[0][1], theirs[1][1]},
                {count - theirs[0][0], count + theirs[0][1]}};
}

static Exchange halo_exchange(const Halo *halo, int side, char *items, size_t bytes) {
  return (Exchange){items + (size_t)(side ? halo->count - halo->edge[1] : 0) * bytes,
                    (size_t)halo->edge[side] * bytes,
                    items + (size_t)(halo->count + (side ? halo->ghosts[0] : 0)) * bytes,
                    (size_t)halo->ghosts[side] * bytes};
}

void halo_update(Backend *backend, const Halo *halo, void *items, size_t item_bytes) {
  if (comm_size(backend->comm) == 1) return;
  const Exchange exchanges[2] = {halo_exchange(halo, 0, items, item_bytes),
                                 halo_exchange(halo, 1, items, item_bytes)};
  exchange_begin(backend, exchanges);
  exchange_end(backend, exchanges);
}

void halo_update_host(Comm *comm, const Halo *halo, void *items, size_t item_bytes) {
  if (comm_size(comm) > 1)
    comm_exchange(comm, (Exchange[2]){halo_exchange(halo, 0, items, item_bytes),
                                      halo_exchange(halo, 1, items, item_bytes)});
}

void exchange_sum(Backend *backend, double *values, int64_t count) {
  if (comm_size(backend->comm) == 1) return;
  const size_t bytes = (size_t)count * sizeof *values;
  double *host = backend->calls->stage ? backend->calls->stage(backend, bytes) : values;
  if (host != values) backend_copy(backend, host, values, bytes);
  comm_reduce(backend->comm, REDUCE_SUM, host, count);
  if (host != values) backend_copy(backend, values, host, bytes);
}
