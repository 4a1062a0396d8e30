/* Couette flow, whose straight profile half-way bounce-back gives exactly. */
#include "base/random.h"
#include "src/lattice/build.h"
#include "src/lattice/openings.h"
#include "src/solver/flow.h"
#include "tests/support/check.h"

enum { GAP = 6, SIDE = 3, STEPS = 600 };

static void check_profile(const Flow *flow) {
  const Lattice *lattice = flow->lattice;
  const MovingWall *wall = &flow->lid;
  float field[MOMENT_COUNT * GAP * SIDE * SIDE];
  CHECK_OK(moments_fetch(flow_layout(flow), flow->moments, 1, 1, field, &test_error));
  const int *size = lattice->host.size;
  for (int n = 0; n < lattice->nodes; n++) {
    const int at[3] = {n % size[0], n / size[0] % size[1], n / (size[0] * size[1])};
    const double across = (at[wall->axis] + 0.5) / GAP, share = wall->inward > 0 ? 1 - across : across;
    for (int axis = 0; axis < 3; axis++)
      assert_true(fabs(field[(axis + 1) * lattice->nodes + n] - share * wall->velocity[axis]) < 1e-8);
  }
}

static void shear(Backend *backend, Depth depth, Collision collision, MovingWall wall) {
  int64_t size[3] = {SIDE, SIDE, depth == DEPTH_INFINITE ? 1 : SIDE};
  size[wall.axis] = GAP;
  Mask *fluid = NULL;
  Lattice *lattice = NULL;
  Flow flow;
  CHECK_OK(mask_create(size, &fluid, &test_error));
  mask_invert(fluid);
  CHECK_OK(lattice_create(backend, (Medium){.pore = fluid},
                          (Faces){wall.axis, FACE_SEALED, FACE_PERIODIC, depth}, STORAGE_POPULATIONS,
                          &lattice, &test_error));
  CHECK_OK(flow_build(lattice, PRECISION_DOUBLE, &flow, &test_error));
  flow.lid = wall;
  CHECK_OK(opening_build_wall(lattice, &flow.pool, &flow.lid, &test_error));
  flow_set_fluid(&flow, 0.2, 0);
  flow_set_collision(&flow, (CollisionModel){collision, .most_odd = 0.5});
  flow_start(&flow, flow.moments);
  for (int step = 0; step < STEPS; step++) flow_step(&flow, true);
  check_profile(&flow);
  flow_release(&flow);
  lattice_destroy(lattice);
  mask_destroy(fluid);
}

static void test_every_face_shears_in_any_direction_on_either_lattice(void **state) {
  (void)state;
  Backend *backend = NULL;
  CHECK_OK(backend_create(BACKEND_CPU, NULL, &backend, &test_error));
  Random random = {1};
  for (int dimensions = 2; dimensions <= 3; dimensions++)
    for (int face = 0; face < 2 * dimensions; face++)
      for (Collision collision = COLLISION_BGK; collision <= COLLISION_REGULARISED; collision++) {
        MovingWall wall = {.axis = face / 2, .inward = face % 2 ? -1 : 1};
        for (int axis = 0; axis < dimensions; axis++)
          if (axis != wall.axis) wall.velocity[axis] = 0.1 * (random_uniform(&random) - 0.5);
        shear(backend, dimensions == 2 ? DEPTH_INFINITE : DEPTH_NONE, collision, wall);
      }
  backend_destroy(backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_every_face_shears_in_any_direction_on_either_lattice)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
