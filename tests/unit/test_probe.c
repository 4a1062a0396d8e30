/* Probes fit a plane, so a linear field must come back exactly: in the open, on walls and in a sheet. */
#include "base/random.h"
#include "src/study/probe.h"
#include "tests/support/check.h"

enum { SIDE = 8, WALL = 5, TRIALS = 500 };

typedef struct {
  uint64_t bits[SIDE * SIDE];
  uint32_t before[SIDE * SIDE];
  float values[SIDE * SIDE * SIDE];
  double slopes[3];
  Grid grid;
} Scene;

static double linear(const Scene *scene, const double at[3]) {
  return 20 + scene->slopes[0] * at[0] + scene->slopes[1] * at[1] + scene->slopes[2] * at[2];
}

/* Fluid where x < WALL, under a random field that is level across a single slice. */
static void set_scene(Random *random, int slices, Scene *scene) {
  scene->grid = (Grid){{SIDE, SIDE, slices}, 1, .bits = scene->bits, .before = scene->before};
  for (int axis = 0; axis < 3; axis++)
    scene->slopes[axis] = scene->grid.size[axis] > 1 ? random_uniform(random) - 0.5 : 0;
  for (int z = 0, line = 0; z < slices; z++)
    for (int y = 0; y < SIDE; y++, line++) {
      scene->bits[line] = (1U << WALL) - 1;
      scene->before[line] = (uint32_t)(WALL * line);
      for (int x = 0; x < WALL; x++)
        scene->values[WALL * line + x] = (float)linear(scene, (double[]){x + 0.5, y + 0.5, z + 0.5});
    }
}

/* The values are floats, and extrapolating to a corner magnifies their rounding. */
static void test_a_linear_field_is_exact_up_to_the_wall(void **state) {
  (void)state;
  Random random = {1};
  Scene scene;
  for (int trial = 0; trial < TRIALS; trial++) {
    const int slices = trial % 2 ? SIDE : 1;
    set_scene(&random, slices, &scene);
    double at[3] = {WALL, SIDE, slices};
    for (int axis = trial % 3 == 0; axis < 3; axis++) at[axis] *= random_uniform(&random);
    CHECK_RELATIVE(probe_value(&scene.grid, (Slab){.comm = NULL}, scene.values, at), linear(&scene, at),
                   1e-6);
  }
}

static void test_a_voxel_into_the_solid_there_is_no_value(void **state) {
  (void)state;
  Scene scene;
  set_scene(&(Random){2}, SIDE, &scene);
  for (int x = WALL + 1; x <= SIDE; x++)
    assert_true(isnan(probe_value(&scene.grid, (Slab){.comm = NULL}, scene.values, (double[]){x, 3.5, 3.5})));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_linear_field_is_exact_up_to_the_wall),
                                     cmocka_unit_test(test_a_voxel_into_the_solid_there_is_no_value)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
