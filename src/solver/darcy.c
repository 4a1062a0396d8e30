#include "src/solver/darcy.h"

#include <stdlib.h>

#include "src/lattice/coarsen.h"

/* Summed conductances are twice those of a network laid out at the coarser spacing, so the coarse answer is
 * up to two times too small. */
#define BOOST 1.4
enum { ITERATION_LIMIT = 300 };

static const Kernels *kernels(const Darcy *darcy) {
  return darcy->pool.backend->kernels[PRECISION_SINGLE];
}

static Level *add_level(Darcy *darcy, Graph graph, Halo halo) {
  Pool *pool = &darcy->pool;
  darcy->halos[darcy->depth] = halo;
  Level *level = &darcy->levels[darcy->depth++];
  level->graph = graph;
  level->relax = pool_take(pool, graph.count, sizeof(float));
  level->source = pool_take(pool, graph.count, sizeof(double));
  level->guess = pool_take(pool, halo_length(&halo), sizeof(double));
  level->pressure = pool_take(pool, halo_length(&halo), sizeof(double));
  kernels(darcy)->level_prepare(pool->backend, &(LevelArgs){.fine = *level}, graph.count);
  return level;
}

static void add_coarse_level(Darcy *darcy, const HostNetwork *host) {
  Pool *pool = &darcy->pool;
  Level *fine = &darcy->levels[darcy->depth - 1];
  const int64_t count = host->graph.count, edges = host_network_edges(host);
  Level *level = add_level(darcy,
                           (Graph){count, pool_copy(pool, host->graph.first, count + 1, sizeof(uint32_t)),
                                   pool_copy(pool, host->graph.to, edges, sizeof(uint32_t)),
                                   pool_copy(pool, host->graph.conductance, edges, sizeof(float)),
                                   pool_copy(pool, host->graph.ground, count, sizeof(float))},
                           host->halo);
  fine->parent =
      pool_copy(pool, host->parent, halo_length(&darcy->halos[darcy->depth - 2]), sizeof(uint32_t));
  level->first_child = pool_copy(pool, host->first_child, count + 1, sizeof(uint32_t));
  level->children = pool_copy(pool, host->children, fine->graph.count, sizeof(uint32_t));
}

/* Follows each piece up through `hosts` to its cluster. */
static Status find_clusters(Darcy *darcy, const HostNetwork *hosts, Error *err) {
  const int64_t pieces = hosts[0].graph.count, clusters = hosts[darcy->depth - 1].graph.count;
  uint32_t *cluster = calloc((size_t)pieces + 1, sizeof *cluster);
  double *sizes = calloc((size_t)clusters, sizeof *sizes);
  const Status status = cluster && sizes ? STATUS_OK : error_memory(err, "the pore network");
  if (status == STATUS_OK) {
    for (uint32_t piece = 0; piece < pieces; piece++) {
      cluster[piece] = piece;
      for (int l = 1; l < darcy->depth; l++) cluster[piece] = hosts[l].parent[cluster[piece]];
      sizes[cluster[piece]]++;
    }
    comm_reduce(darcy->pool.backend->comm, REDUCE_SUM, sizes, clusters);
    darcy->cluster = pool_copy(&darcy->pool, cluster, pieces, sizeof *cluster);
    darcy->cluster_sizes = pool_copy(&darcy->pool, sizes, clusters, sizeof *sizes);
  }
  free(cluster);
  free(sizes);
  return status;
}

/* Levels are shared out until a block is as thick as a slab. By then they are small. */
static int shared_levels(const Network *network) {
  Comm *comm = network->pool.backend->comm;
  if (comm_size(comm) == 1) return 0;
  const double layers = comm_sum(comm, network->pieces.blocks[2]) / comm->size;
  return (int)fmax(floor(log2(layers)), 1);
}

Status darcy_build(const Network *network, bool floating, Darcy *darcy, Error *err) {
  *darcy = (Darcy){.pool = {network->pool.backend, NULL}, .shared = shared_levels(network)};
  Comm *comm = darcy->pool.backend->comm;
  darcy->source = add_level(darcy, network->graph, network->halo)->source;
  darcy->pressure = pool_take(&darcy->pool, network->graph.count, sizeof(double));
  darcy->direction = pool_take(&darcy->pool, halo_length(&network->halo), sizeof(double));
  darcy->outflow = pool_take(&darcy->pool, network->graph.count, sizeof(double));
  HostNetwork hosts[DARCY_LEVEL_LIMIT] = {{.block = NULL}};
  Status status = host_network_fetch(network, &hosts[0], err);
  for (int l = 1; status == STATUS_OK && l < DARCY_LEVEL_LIMIT &&
                  (l == 1 || l <= darcy->shared || host_network_edges(&hosts[l - 1]) > 0);
       l++) {
    status = host_network_coarsen(&hosts[l - 1], l <= darcy->shared ? comm : NULL, &hosts[l], err);
    if (status == STATUS_OK && l == darcy->shared)
      status = host_network_gather(&hosts[l - 1], comm, &hosts[l], err);
    if (status == STATUS_OK) add_coarse_level(darcy, &hosts[l]);
  }
  if (status == STATUS_OK && floating) status = find_clusters(darcy, hosts, err);
  for (int l = 0; l < DARCY_LEVEL_LIMIT; l++) host_network_release(&hosts[l]);
  return status == STATUS_OK ? backend_status(darcy->pool.backend, err) : status;
}

void darcy_release(Darcy *darcy) {
  pool_release(&darcy->pool);
}

static void refresh(const Darcy *darcy, int level, double *values) {
  if (level < darcy->shared) halo_update(darcy->pool.backend, &darcy->halos[level], values, sizeof *values);
}

static void restrict_to(const Darcy *darcy, int level, const LevelArgs *args) {
  Backend *backend = darcy->pool.backend;
  kernels(darcy)->level_restrict(backend, args, args->coarse.graph.count);
  if (level != darcy->shared) return;
  exchange_sum(backend, args->coarse.source, args->coarse.graph.count);
  kernels(darcy)->level_begin(backend, args, args->coarse.graph.count);
}

/* A floating cluster can take no net inflow, and its pressure has no level of its own: removes the means. */
static void centre(Darcy *darcy, double *values) {
  if (!darcy->cluster) return;
  Backend *backend = darcy->pool.backend;
  for (int l = 1; l < darcy->depth; l++) {
    const LevelArgs args = {{.pressure = l == 1 ? values : darcy->levels[l - 1].source}, darcy->levels[l], 0};
    restrict_to(darcy, l, &args);
  }
  CentreArgs args = {NULL, darcy->cluster, darcy->levels[darcy->depth - 1].source, darcy->cluster_sizes};
  args.values = values;
  kernels(darcy)->graph_centre(backend, &args, darcy->levels[0].graph.count);
}

/* From the finest level's source and first guess to its pressure. */
static void multigrid_cycle(Darcy *darcy) {
  Backend *backend = darcy->pool.backend;
  for (int l = 0; l + 1 < darcy->depth; l++) {
    const LevelArgs args = {darcy->levels[l], darcy->levels[l + 1], BOOST};
    refresh(darcy, l, args.fine.guess);
    kernels(darcy)->level_residual(backend, &args, args.fine.graph.count);
    restrict_to(darcy, l + 1, &args);
  }
  for (int l = darcy->depth - 2; l >= 0; l--) {
    const LevelArgs args = {darcy->levels[l], darcy->levels[l + 1], BOOST};
    refresh(darcy, l + 1, args.coarse.pressure);
    kernels(darcy)->level_finish(backend, &args, args.fine.graph.count);
  }
}

double darcy_solve(Darcy *darcy, double tolerance) {
  Backend *backend = darcy->pool.backend;
  const Kernels *run = kernels(darcy);
  const int64_t count = darcy->levels[0].graph.count;
  CgArgs args = {darcy->levels[0], darcy->pressure, darcy->direction, darcy->outflow, 0};
  centre(darcy, darcy->source);
  run->cg_begin(backend, &args, count);
  double work = 0, last_energy = INFINITY;
  for (int iteration = 0; iteration < ITERATION_LIMIT; iteration++) {
    double energy = 0, curvature = 0;
    multigrid_cycle(darcy);
    run->cg_energy(backend, &args, count, &energy);
    if (!(energy > tolerance * tolerance * work)) break;
    args.factor = energy / last_energy;
    run->cg_turn(backend, &args, count);
    refresh(darcy, 0, args.direction);
    run->cg_curvature(backend, &args, count, &curvature);
    if (!(curvature > 0)) break;
    args.factor = energy / curvature;
    run->cg_advance(backend, &args, count);
    work += args.factor * energy;
    last_energy = energy;
  }
  centre(darcy, darcy->pressure);
  return work;
}
