#include "src/lattice/coarsen.h"

#include <stdlib.h>

static bool allocate(HostNetwork *host, int64_t points, int64_t edges) {
  const size_t count = (size_t)points + 1;
  host->graph = (Graph){points, calloc(count, sizeof(uint32_t)), calloc((size_t)edges + 1, sizeof(uint32_t)),
                        calloc((size_t)edges + 1, sizeof(float)), calloc(count, sizeof(float))};
  host->block = calloc(count, sizeof(Voxel));
  return host->graph.first && host->graph.to && host->graph.conductance && host->graph.ground && host->block;
}

Status host_network_fetch(const Network *network, HostNetwork *host, Error *err) {
  Backend *backend = network->pool.backend;
  const Graph *graph = &network->graph;
  const size_t points = (size_t)graph->count, edges = (size_t)network->edges;
  if (!allocate(host, graph->count, network->edges)) return error_memory(err, "the pore network");
  host->halo = network->halo;
  backend_copy(backend, host->graph.first, graph->first, (points + 1) * sizeof *graph->first);
  backend_copy(backend, host->graph.to, graph->to, edges * sizeof *graph->to);
  backend_copy(backend, host->graph.conductance, graph->conductance, edges * sizeof *graph->conductance);
  backend_copy(backend, host->graph.ground, graph->ground, points * sizeof *graph->ground);
  backend_copy(backend, host->block, network->pieces.block, points * sizeof *host->block);
  return backend_status(backend, err);
}

static Voxel halve(Voxel block) {
  return (Voxel){{block.x[0] / 2, block.x[1] / 2, block.x[2] / 2}};
}

static bool same_group(Voxel a, Voxel b) {
  return ((a.x[0] ^ b.x[0]) | (a.x[1] ^ b.x[1]) | (a.x[2] ^ b.x[2])) < 2;
}

/* Floods each group from its first point, with the list of children as the queue. Returns the number of
 * coarse points, and adds the edges that leave them to *edges. */
static uint32_t group_points(const HostNetwork *fine, HostNetwork *coarse, int64_t *edges) {
  const Graph *graph = &fine->graph;
  memset(coarse->parent, 0xff, (size_t)graph->count * sizeof *coarse->parent);
  uint32_t count = 0, listed = 0;
  for (uint32_t seed = 0; seed < graph->count; seed++) {
    if (coarse->parent[seed] != UINT32_MAX) continue;
    coarse->first_child[count] = listed;
    coarse->parent[coarse->children[listed++] = seed] = count;
    for (uint32_t next = listed - 1; next < listed; next++) {
      const uint32_t point = coarse->children[next];
      for (uint32_t e = graph->first[point]; e < graph->first[point + 1]; e++) {
        const uint32_t other = graph->to[e];
        if (other >= graph->count || !same_group(fine->block[seed], fine->block[other])) ++*edges;
        else if (coarse->parent[other] == UINT32_MAX)
          coarse->parent[coarse->children[listed++] = other] = count;
      }
    }
    count++;
  }
  coarse->first_child[count] = listed;
  return count;
}

/* `after_edge` holds, for each coarse point, one more than the last edge that led to it. */
static void merge_edges(const HostNetwork *fine, HostNetwork *coarse, uint32_t *after_edge) {
  const Graph *from = &fine->graph, *graph = &coarse->graph;
  uint32_t edges = 0;
  for (uint32_t point = 0; point < graph->count; point++) {
    for (uint32_t c = coarse->first_child[point]; c < coarse->first_child[point + 1]; c++) {
      const uint32_t child = coarse->children[c];
      coarse->block[point] = halve(fine->block[child]);
      graph->ground[point] += from->ground[child];
      for (uint32_t e = from->first[child]; e < from->first[child + 1]; e++) {
        const uint32_t other = coarse->parent[from->to[e]];
        if (other == point) continue;
        if (after_edge[other] <= graph->first[point]) {
          graph->to[edges] = other;
          after_edge[other] = ++edges;
        }
        graph->conductance[after_edge[other] - 1] += from->conductance[e];
      }
    }
    graph->first[point + 1] = edges;
  }
}

/* Finds the coarse halo, and the parents of the fine ghosts in it. */
static void coarsen_halo(const Halo *fine, Comm *comm, int64_t count, HostNetwork *coarse) {
  uint32_t *parent = coarse->parent;
  int64_t first_end = 0, last_begin = count;
  for (int64_t i = 0; i < fine->edge[0]; i++)
    if (parent[i] >= first_end) first_end = parent[i] + 1;
  for (int64_t i = fine->count - fine->edge[1]; i < fine->count; i++)
    if (parent[i] < last_begin) last_begin = parent[i];
  coarse->halo = halo_agree(comm, count, first_end, count - last_begin);
  halo_update_host(comm, fine, parent, sizeof *parent);
  for (int64_t i = fine->count; i < halo_length(fine); i++)
    parent[i] = (uint32_t)(parent[i] + coarse->halo.shift[i >= fine->count + fine->ghosts[0]]);
}

Status host_network_coarsen(const HostNetwork *fine, Comm *comm, HostNetwork *coarse, Error *err) {
  const size_t points = (size_t)halo_length(&fine->halo) + 1;
  coarse->parent = calloc(points, sizeof(uint32_t));
  coarse->first_child = calloc(points, sizeof(uint32_t));
  coarse->children = calloc(points, sizeof(uint32_t));
  if (!coarse->parent || !coarse->first_child || !coarse->children)
    return error_memory(err, "the pore network");
  int64_t edges = 0;
  const uint32_t count = group_points(fine, coarse, &edges);
  if (!allocate(coarse, count, edges)) return error_memory(err, "the pore network");
  coarsen_halo(&fine->halo, comm, count, coarse);
  uint32_t *after_edge = calloc((size_t)halo_length(&coarse->halo) + 1, sizeof *after_edge);
  if (!after_edge) return error_memory(err, "the pore network");
  merge_edges(fine, coarse, after_edge);
  free(after_edge);
  return STATUS_OK;
}

/* Numbers this rank's points, edges and blocks as in the whole network. */
static Status renumber(const HostNetwork *fine, Comm *comm, int64_t before, HostNetwork *part, Error *err) {
  const Graph *graph = &part->graph;
  uint32_t *number = calloc((size_t)halo_length(&part->halo) + 1, sizeof *number);
  if (!number) return error_memory(err, "the pore network");
  int layers = 1;
  for (int64_t i = 0; i < graph->count; i++) {
    number[i] = (uint32_t)(before + i);
    if (part->block[i].x[2] >= layers) layers = part->block[i].x[2] + 1;
  }
  halo_update_host(comm, &part->halo, number, sizeof *number);
  const int64_t edges = host_network_edges(part), edges_before = comm_exscan(comm, edges),
                layers_before = comm_exscan(comm, layers);
  for (int64_t e = 0; e < edges; e++) graph->to[e] = number[graph->to[e]];
  for (int64_t i = 0; i < halo_length(&fine->halo); i++) part->parent[i] = number[part->parent[i]];
  for (int64_t i = 0; i < graph->count; i++) {
    graph->first[i] += (uint32_t)edges_before;
    part->block[i].x[2] += (int)layers_before;
  }
  free(number);
  return STATUS_OK;
}

/* Replaces the array at `place` by those of all ranks, joined, with room for one more item. */
static Status join_arrays(Comm *comm, void *place, int64_t count, size_t item_bytes, int64_t *total,
                          Error *err) {
  void *own = NULL, *all = NULL;
  memcpy(&own, place, sizeof own);
  TRY(comm_gather(comm, own, count, item_bytes, &all, total, err));
  free(own);
  memcpy(place, &all, sizeof all);
  return STATUS_OK;
}

Status host_network_gather(const HostNetwork *fine, Comm *comm, HostNetwork *coarse, Error *err) {
  Graph *graph = &coarse->graph;
  const int64_t count = graph->count, edges = host_network_edges(coarse), before = comm_exscan(comm, count);
  int64_t all_edges = 0;
  TRY(renumber(fine, comm, before, coarse, err));
  TRY(join_arrays(comm, &graph->to, edges, sizeof *graph->to, &all_edges, err));
  TRY(join_arrays(comm, &graph->conductance, edges, sizeof *graph->conductance, &all_edges, err));
  TRY(join_arrays(comm, &graph->first, count, sizeof *graph->first, &graph->count, err));
  TRY(join_arrays(comm, &graph->ground, count, sizeof *graph->ground, &graph->count, err));
  TRY(join_arrays(comm, &coarse->block, count, sizeof *coarse->block, &graph->count, err));
  graph->first[graph->count] = (uint32_t)all_edges;
  coarse->halo = (Halo){.count = graph->count};
  uint32_t *first_child = calloc((size_t)graph->count + 1, sizeof *first_child);
  if (!first_child) return error_memory(err, "the pore network");
  for (int64_t i = before; i <= graph->count; i++)
    first_child[i] = coarse->first_child[i - before < count ? i - before : count];
  free(coarse->first_child);
  coarse->first_child = first_child;
  return STATUS_OK;
}

void host_network_release(HostNetwork *host) {
  free(host->graph.first);
  free(host->graph.to);
  free(host->graph.conductance);
  free(host->graph.ground);
  free(host->block);
  free(host->parent);
  free(host->first_child);
  free(host->children);
  *host = (HostNetwork){.block = NULL};
}
