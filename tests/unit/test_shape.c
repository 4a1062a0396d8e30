/* Where links meet the true surface: of level sets, meshes and generated samples. */
#include "geometry/box_tree.h"
#include "geometry/generate/generate.h"
#include "geometry/generate/noise.h"
#include "geometry/generate/noise_shape.h"
#include "tests/support/meshes.h"

static Vector random_point(Random *random, double side) {
  Vector point;
  for (int axis = 0; axis < 3; axis++) point.at[axis] = side * random_uniform(random);
  return point;
}

static Bounds listed_bounds(const void *context, int64_t item) {
  return ((const Bounds *)context)[item];
}

static void count_visit(void *context, int64_t item) {
  ((int *)context)[item]++;
}

/* Half of the boxes are the same one, which a split by position cannot part. */
static void test_tree_finds_each_box_that_meets_a_place(void **state) {
  (void)state;
  enum { MOST = 300 };
  Random random = {7};
  Bounds boxes[MOST];
  for (int count = 0; count < MOST; count += 1 + count / 4) {
    for (int i = 0; i < count; i++) {
      const Vector corner = random_point(&random, 10);
      boxes[i] = i % 2 ? boxes[0] : bounds_of(corner, vector_add(corner, random_point(&random, 3)), 0);
    }
    BoxTree tree;
    CHECK_OK(box_tree_build(count, listed_bounds, boxes, &tree, &test_error));
    for (int trial = 0; trial < 20; trial++) {
      const Vector centre = random_point(&random, 12);
      const Bounds place = bounds_of(centre, centre, 2);
      int visits[MOST] = {0};
      box_tree_visit(&tree, place, count_visit, visits);
      for (int i = 0; i < count; i++) {
        bool apart = false;
        for (int axis = 0; axis < 3; axis++)
          apart |= boxes[i].low[axis] > place.high[axis] || boxes[i].high[axis] < place.low[axis];
        assert_int_equal(visits[i], !apart);
      }
    }
    box_tree_release(&tree);
  }
}

static double outside_ball(const void *radius, Vector point) {
  return vector_length(point) - *(const double *)radius;
}

static void test_level_set_is_met_on_its_surface(void **state) {
  (void)state;
  Random random = {3};
  const double radius = 0.7;
  for (int trial = 0; trial < 500; trial++) {
    const Vector from = vector_add(random_point(&random, 0.5), (Vector){{radius, 0, 0}});
    const Vector to = random_point(&random, 0.4);
    const double share = shape_meet_level(outside_ball, &radius, from, to);
    CHECK_RELATIVE(vector_length(vector_step(from, share, vector_subtract(to, from))), radius, 1e-4);
  }
  assert_true(isnan(shape_meet_level(outside_ball, &radius, (Vector){{1, 0, 0}}, (Vector){{1, 1, 0}})));
  CHECK_RELATIVE(shape_meet_level(outside_ball, &radius, (Vector){{-1, 0, 0}}, (Vector){{1, 0, 0}}), 0.15,
                 1e-4);
}

/* Every way from a pore voxel to a solid one, along an axis or a diagonal, must meet the surface. */
static void check_shape_parts_the_mask(const Shape *shape, const Mask *pore) {
  const int64_t *size = pore->size;
  int64_t met = 0;
  for (int64_t i = 0; i < 27 * mask_voxels(pore); i++) {
    const int64_t voxel = i / 27,
                  at[3] = {voxel % size[0], voxel / size[0] % size[1], voxel / size[0] / size[1]};
    const int64_t next[3] = {at[0] + i % 3 - 1, at[1] + i / 3 % 3 - 1, at[2] + i / 9 % 3 - 1};
    bool within = true;
    Vector from, to;
    for (int axis = 0; axis < 3; axis++) {
      within &= next[axis] >= 0 && next[axis] < size[axis];
      from.at[axis] = (double)at[axis] + 0.5;
      to.at[axis] = (double)next[axis] + 0.5;
    }
    if (!within || !mask_get(pore, at[0], at[1], at[2]) || mask_get(pore, next[0], next[1], next[2]))
      continue;
    const double share = shape_meet(shape, from, to);
    CHECK_THAT(share >= 0 && share <= 1, "a way from voxel %d meets the solid at %g", (int)voxel, share);
    met++;
  }
  assert_true(met > 100);
}

static void test_mesh_agrees_with_its_voxels(void **state) {
  (void)state;
  Random random = {11};
  for (int trial = 0; trial < 12; trial++) {
    Triangles mesh = {0};
    add_box(&mesh, (Vector){{0, 0, 0}}, (Vector){{6.5, 4.5, 5.5}}, 2);
    add_ball(&mesh, random_point(&random, 5), 3);
    if (trial > 1) move_at_random(&mesh, &random);
    MeshOptions options = unit_voxels();
    options.inside = trial % 2 ? INSIDE_FLUID : INSIDE_SOLID;
    options.shaped_refine = 1 + trial % 3;
    options.pad_m[0] = options.pad_m[1] = options.pad_m[2] = 1;
    options.crop.begin[trial % 3] = 3;
    MeshResult result = voxelize(mesh, options);
    check_shape_parts_the_mask(&result.medium.shape, result.medium.pore);
    shape_release(&result.medium.shape);
    mask_destroy(result.medium.pore);
  }
}

static void test_generated_sample_agrees_with_its_voxels(void **state) {
  (void)state;
  for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
    GenerateOptions options = generate_defaults(kind);
    options.size[0] = 12, options.size[1] = 6, options.size[2] = 7;
    options.voxel_m = 1;
    options.porosity = 0.7;
    if (kind == SAMPLE_ROCK) options.correlation_m = 1;
    else if (kind == SAMPLE_RANDOM_SPHERES) options.diameter_m = 3;
    else options.cell_m = 6;
    Medium medium;
    GenerateInfo info;
    CHECK_OK(generate_medium(&options, 2, &medium, &info, NULL, &test_error));
    assert_int_equal(mask_voxels(medium.pore), 8 * 12 * 6 * 7);
    check_shape_parts_the_mask(&medium.shape, medium.pore);
    medium_release(&medium);
  }
}

static double noise_above_level(const LevelField *field, const Sampling *voxels, Vector point) {
  Patch patch = {.count = {1, 1}};
  for (int axis = 0; axis < 3; axis++)
    patch.first.at[axis] =
        fmod(point.at[axis] * voxels->step.at[axis] + 2 * field->period.at[axis], field->period.at[axis]);
  float value = NAN;
  assert_true(field->sample(field, &patch, &value));
  return value - field->level;
}

/* Periods are short or long, lattices are stored or drawn afresh, and ways leave the box. */
static void test_noise_is_met_at_its_level(void **state) {
  (void)state;
  Random random = {11};
  for (int trial = 0; trial < 16; trial++) {
    Sampling voxels;
    Vector period;
    for (int axis = 0; axis < 3; axis++) {
      voxels.count[axis] = trial % 4 == axis ? 1 + trial / 2 : random_between(&random, 20, 60);
      voxels.step.at[axis] = 0.1 + trial / 16.0;
      period.at[axis] = (double)voxels.count[axis] * voxels.step.at[axis];
    }
    LevelField field = noise_field(period, (uint64_t)trial);
    field.level = noise_above_level(&field, &voxels, (Vector){{0, 0, 0}});
    Shape shape = {0};
    CHECK_OK(noise_shape_build(&field, &voxels, &shape, &test_error));
    for (int met = 0; met < 30;) {
      Vector from, way;
      for (int axis = 0; axis < 3; axis++) {
        from.at[axis] = random_uniform(&random) * (double)voxels.count[axis];
        way.at[axis] = (double)random_between(&random, -1, 1);
      }
      const Vector to = vector_add(from, way);
      const double share = shape_meet(&shape, from, to);
      if (!(share > 0)) continue;
      const double miss = noise_above_level(&field, &voxels, vector_step(from, share, way));
      CHECK_THAT(fabs(miss) < 2e-4 * voxels.step.at[0], "trial %d misses the level by %g", trial, miss);
      met++;
    }
    shape_release(&shape);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_tree_finds_each_box_that_meets_a_place),
                                     cmocka_unit_test(test_level_set_is_met_on_its_surface),
                                     cmocka_unit_test(test_mesh_agrees_with_its_voxels),
                                     cmocka_unit_test(test_noise_is_met_at_its_level),
                                     cmocka_unit_test(test_generated_sample_agrees_with_its_voxels)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
