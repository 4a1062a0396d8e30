/* STL files from real programs. The expected values are those published with the test data. */
#include <stdio.h>

#include "geometry/mesh/surface.h"
#include "io/stl_read.h"
#include "tests/support/meshes.h"

typedef struct {
  const char *name;
  int64_t triangles;
  double signed_volume, size[3];
  const char *notice; /* of a repair that changes the volume */
  const char *refusal;
} Facts;

static const Facts FILES[] = {
    {"numpy-stl/ascii_Cube.stl", 12, 8, {2, 2, 2}, NULL, NULL},
    {"numpy-stl/ascii_HalfDonut.stl", 288, 2.34315, {3, 0.5, 3}, NULL, NULL},
    {"numpy-stl/ascii_Moon.stl", 116, 0.888723, {1.6284, 0.35, 3}, NULL, NULL},
    {"numpy-stl/ascii_Moon_Chinese.stl", 116, 0.888723, {1.6284, 0.35, 3}, NULL, NULL},
    {"numpy-stl/binary_Cube.stl", 12, 8, {2, 2, 2}, NULL, NULL},
    {"numpy-stl/binary_HalfDonut.stl", 288, 2.34315, {3, 0.5, 3}, NULL, NULL},
    {"numpy-stl/binary_StarWithEmptyHeader.stl", 68, 1.4166, {2.5981, 0.35, 3}, NULL, NULL},
    {"numpy-stl/tests_triamid.stl", 10, 5.33333, {4, 4, 4}, "flipped", NULL},
    {"trimesh/unit_cube.STL", 12, 1, {1, 1, 1}, NULL, NULL},
    {"trimesh/unit_sphere.STL", 1280, 4.15274, {2, 2, 2}, NULL, NULL},
    {"trimesh/torus.STL", 8700, 4.91755, {2.999, 2.9995, 0.99803}, NULL, NULL},
    {"trimesh/plate_holes.STL", 1252, 767362, {203.2, 304.8, 12.7}, NULL, NULL},
    {"trimesh/featuretype.STL", 3476, 11.6277, {5, 2.5, 1.375}, NULL, NULL},
    {"trimesh/20mm-xyz-cube.stl", 260, 7938.68, {20, 20, 20}, NULL, NULL},
    {"trimesh/cylinder.stl", 416, 25.0924, {2, 2, 8}, NULL, NULL},
    {"trimesh/multibody.stl", 32, 0.00369775, {0.63603, 1.0884, 0.33993}, "flipped", NULL},
    {"trimesh/two_objects_mixed_case_names.stl", 24, 2, {6, 1, 1}, NULL, NULL},
    {"trimesh/shared.STL", 24, 2, {2, 2, 1}, NULL, NULL},
    {"trimesh/teapot.stl", 894, 22963, {63.17, 39.308, 29.481}, "not closed", NULL},
    {"trimesh/soup.stl", 100, -0.0486174, {0.99745, 0.99652, 0.99291}, NULL, "no inside"},
    {"trimesh/stl_empty_ascii.stl", 0, 0, {0}, NULL, "no triangles"},
    {"trimesh/stl_empty_bin.stl", 0, 0, {0}, NULL, "no triangles"},
    {"stl-to-voxel/cube_hole.stl", 10, 833.333, {10, 10, 10}, "not closed", NULL},
    {"stl-to-voxel/cube_rotated.stl", 12, 1000, {10.834, 10.834, 10}, NULL, NULL},
};
enum { FILE_COUNT = sizeof FILES / sizeof *FILES };

static Path path_of(const Facts *facts) {
  char relative[128];
  snprintf(relative, sizeof relative, "data/stl/%s", facts->name);
  return shared_path(relative);
}

/* The tolerances are the digits given. */
static void test_files_read_to_their_facts(void **state) {
  (void)state;
  for (const Facts *facts = FILES; facts < FILES + FILE_COUNT; facts++) {
    const Path path = path_of(facts);
    Surface surface = {0};
    CHECK_OK(stl_read(path.text, &surface.triangles, &test_error));
    assert_int_equal(surface.triangles.count, facts->triangles);
    surface_tidy(&surface);
    double volume = 0;
    for (int64_t i = 0; i < surface.given; i++)
      volume += vector_dot(vector_from(surface.triangles.items[i].corner[0]),
                           area_vector(&surface.triangles.items[i])) /
                3;
    CHECK_RELATIVE(volume, facts->signed_volume, 1e-5);
    for (int axis = 0; axis < 3 && surface.given > 0; axis++)
      CHECK_RELATIVE(surface_extent(&surface).at[axis], facts->size[axis], 5e-5);
    surface_release(&surface);
  }
}

/* The shortest side is a whole number of voxels. Other flat faces may be up to half a voxel off, which is 1 %
 * of the narrowest parts. */
static void test_files_voxelize_to_their_volume(void **state) {
  (void)state;
  for (const Facts *facts = FILES; facts < FILES + FILE_COUNT; facts++) {
    const Path path = path_of(facts);
    MeshOptions options = unit_voxels();
    const double shortest = fmin(facts->size[0], fmin(facts->size[1], facts->size[2]));
    options.voxel_m = shortest / fmax(50, ceil(100 * shortest / cbrt(fabs(facts->signed_volume))));
    MeshResult result;
    if (facts->refusal) {
      CHECK_REFUSED(voxelize_file(path.text, options, &result), STATUS_INPUT, facts->refusal);
      continue;
    }
    CHECK_OK(voxelize_file(path.text, options, &result));
    CHECK_RELATIVE(result.voxel_volume_m3, result.mesh_volume_m3, 0.01);
    if (facts->notice) {
      assert_true(mesh_noticed(facts->notice));
    } else {
      assert_true(result.mesh_volume_meaningful);
      CHECK_RELATIVE(result.mesh_volume_m3, facts->signed_volume, 1e-5);
    }
    mask_destroy(result.medium.pore);
  }
}

static void test_scanned_foam_closed_and_open(void **state) {
  (void)state;
  const Path path = shared_path("data/foam/uintah_ct_foam/foam_ct.stl");
  MeshResult closed;
  CHECK_OK(voxelize_file(path.text, unit_voxels(), &closed));
  assert_memory_equal(closed.medium.pore->size, ((int64_t[]){204, 204, 160}),
                      sizeof closed.medium.pore->size);
  CHECK_RELATIVE((double)mask_count(closed.medium.pore) / (double)mask_voxels(closed.medium.pore), 0.942797,
                 0.005);
  CHECK_RELATIVE(closed.mesh_volume_m3, 371664, 1e-5);

  Triangles mesh;
  CHECK_OK(stl_read(path.text, &mesh, &test_error));
  assert_true(remove_caps(&mesh, ALL_FACES) > 0);
  const MeshResult open = voxelize(mesh, unit_voxels());
  assert_true(mesh_noticed("capped") && !open.mesh_volume_meaningful);
  assert_int_equal(masks_differ(open.medium.pore, closed.medium.pore), 0);
  mask_destroy(closed.medium.pore);
  mask_destroy(open.medium.pore);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_files_read_to_their_facts),
      cmocka_unit_test(test_files_voxelize_to_their_volume),
      cmocka_unit_test(test_scanned_foam_closed_and_open),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
