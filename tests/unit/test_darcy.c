/* The pore network and its solver, on seeded pore spaces. */
#include <omp.h>

#include "src/lattice/build.h"
#include "src/solver/darcy.h"
#include "tests/support/scans.h"

typedef struct {
  Backend *backend;
  Mask *pore;
  Lattice *lattice;
  Network network;
  Darcy darcy;
} Sample;

/* Voxels drawn one by one, so that throats and clusters abound. */
static void build(Sample *s, uint64_t seed, int side, Face ends, size_t arena_bytes) {
  Random random = {seed};
  const int64_t size[3] = {random_between(&random, side / 2, side), random_between(&random, side / 2, side),
                           random_between(&random, side / 2, side)};
  s->pore = mask_of_noise(&random, size, 0.34 + 0.6 * random_uniform(&random) * random_uniform(&random));
  const Faces faces = {(int)(seed % 3), ends, .sides = seed % 2 ? FACE_PERIODIC : FACE_SEALED};
  CHECK_OK(backend_create(BACKEND_CPU, NULL, &s->backend, &test_error));
  s->backend->arena_bytes = arena_bytes;
  CHECK_OK(lattice_create(s->backend, (Medium){.pore = s->pore}, faces, STORAGE_MOMENTS, &s->lattice,
                          &test_error));
  CHECK_OK(network_build(s->lattice, 16, &s->network, &test_error));
  CHECK_OK(darcy_build(&s->network, ends == FACE_PERIODIC, &s->darcy, &test_error));
}

static void release(Sample *s) {
  darcy_release(&s->darcy);
  network_release(&s->network);
  lattice_destroy(s->lattice);
  assert_int_equal(s->backend->held_bytes, 0);
  backend_destroy(s->backend);
  mask_destroy(s->pore);
}

static double drive(Sample *s, double tolerance) {
  memcpy(s->darcy.source, s->network.inflow, (size_t)s->network.graph.count * sizeof(double));
  return darcy_solve(&s->darcy, tolerance);
}

static void test_the_pressure_drains_the_source_in_few_iterations(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 24; seed++) {
    Sample s;
    build(&s, seed, seed < 8 ? 9 : 40, seed % 4 < 2 ? FACE_PERIODIC : FACE_PRESSURE, 0);
    drive(&s, 1e-9);
    assert_in_range(s.darcy.iterations, 1, 70);
    const Graph *g = &s.network.graph;
    const double *pressure = s.darcy.pressure;
    for (int64_t i = 0; i < g->count; i++) {
      double left = s.network.inflow[i] - g->ground[i] * pressure[i];
      for (uint32_t e = g->first[i]; e < g->first[i + 1]; e++)
        left -= g->conductance[e] * (pressure[i] - pressure[g->to[e]]);
      CHECK_THAT(fabs(left) < 1e-6, "seed %d leaves %g", (int)seed, left);
    }
    release(&s);
  }
}

static void test_a_piece_sums_its_own_nodes(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 6; seed++) {
    Sample s;
    build(&s, seed, seed ? 15 : 90, FACE_PRESSURE, 0);
    float *values = test_malloc((size_t)s.lattice->nodes * sizeof *values);
    double *sums = s.darcy.source;
    memset(sums, 0, (size_t)s.network.graph.count * sizeof *sums);
    for (int64_t node = 0; node < s.lattice->nodes; node++)
      sums[s.network.pieces.piece_of[node]] += values[node] = (float)(node + 1);
    s.backend->kernels[PRECISION_SINGLE]->pieces_sum(
        s.backend, &(PieceSumArgs){s.network.pieces, values, sums, 1, -1}, s.network.graph.count);
    for (int64_t piece = 0; piece < s.network.graph.count; piece++) assert_true(sums[piece] == 0);
    test_free(values);
    release(&s);
  }
}

/* A GPU cuts its small arrays from arenas. */
static void test_neither_threads_nor_arenas_change_a_digit(void **state) {
  (void)state;
  double first = 0;
  for (int trial = 0; trial < 3; trial++) {
    Sample s;
    omp_set_num_threads(1 + trial);
    build(&s, 5, 64, FACE_PERIODIC, (size_t)trial * trial * 50000);
    const double work = drive(&s, 1e-2);
    if (trial == 0) first = work;
    assert_true(work > 0 && work == first);
    release(&s);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_pressure_drains_the_source_in_few_iterations),
                                     cmocka_unit_test(test_a_piece_sums_its_own_nodes),
                                     cmocka_unit_test(test_neither_threads_nor_arenas_change_a_digit)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
