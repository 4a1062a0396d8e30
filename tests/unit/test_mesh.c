/* The box, the options and the tie rule, on meshes that need no repair. */
#include "geometry/mesh/surface.h"
#include "tests/support/meshes.h"

static Triangles box(Vector low, Vector high) {
  Triangles mesh = {0};
  add_box(&mesh, low, high, 1);
  return mesh;
}

static void check_size(const Mask *mask, int64_t x, int64_t y, int64_t z) {
  assert_memory_equal(mask->size, ((int64_t[]){x, y, z}), sizeof mask->size);
}

/* Two unit cubes fix the grid. The box between them has all its faces, edges and corners on voxel centres: it
 * keeps those of its low faces only, and so its volume is exact. */
static void test_faces_on_voxel_centres(void **state) {
  (void)state;
  const double scales[] = {1, 0.1, 0.003};
  for (int i = 0; i < 3; i++) {
    const double h = scales[i];
    Triangles mesh = box((Vector){{0, 0, 0}}, (Vector){{h, h, h}});
    add_box(&mesh, (Vector){{15 * h, 15 * h, 15 * h}}, (Vector){{16 * h, 16 * h, 16 * h}}, 1);
    add_box(&mesh, (Vector){{2.5 * h, 3.5 * h, 4.5 * h}}, (Vector){{8.5 * h, 11.5 * h, 14.5 * h}}, 2);
    MeshOptions options = unit_voxels();
    options.voxel_m = h;
    const MeshResult result = voxelize(mesh, options);
    check_size(result.medium.pore, 16, 16, 16);
    assert_int_equal(mask_voxels(result.medium.pore) - mask_count(result.medium.pore), 6 * 8 * 10 + 2);
    assert_false(mask_get(result.medium.pore, 2, 3, 4) || mask_get(result.medium.pore, 7, 10, 13));
    mask_destroy(result.medium.pore);
  }
}

/* Rays pass through this octahedron's vertices and along its edges, and its faces hold voxel centres. */
static void test_rays_through_vertices_and_edges(void **state) {
  (void)state;
  enum { RADIUS = 6 };
  Triangles mesh = box((Vector){{-8.5, -8.5, -8.5}}, (Vector){{-7.5, -7.5, -7.5}});
  for (int octant = 0; octant < 8; octant++) {
    Triangle face = {{{0}}};
    for (int axis = 0; axis < 3; axis++)
      face.corner[__builtin_parity((unsigned)octant) ? 2 - axis : axis][axis] =
          octant >> axis & 1 ? -RADIUS : RADIUS;
    assert_true(triangles_append(&mesh, &face));
  }
  const MeshResult result = voxelize(mesh, unit_voxels());
  check_size(result.medium.pore, 14, 14, 14);
  for (int z = -7; z < RADIUS; z++)
    for (int y = -7; y < RADIUS; y++)
      for (int x = -7; x < RADIUS; x++)
        assert_int_equal(mask_get(result.medium.pore, x + 8, y + 8, z + 8),
                         fabs(x + 0.1) + abs(y) + abs(z) > RADIUS);
  mask_destroy(result.medium.pore);
}

/* The distance of a point outside the farthest plane of a convex mesh; negative within it. */
static double height_above(const Triangles *mesh, Vector point) {
  double height = -INFINITY;
  for (const Triangle *face = mesh->items; face < mesh->items + mesh->count; face++) {
    const Vector normal = area_vector(face), offset = vector_subtract(point, vector_from(face->corner[0]));
    height = fmax(height, vector_dot(offset, normal) / vector_length(normal));
  }
  return height;
}

/* Every voxel is right, but for those within the rounding of the corners. One box's count of centres misses
 * its volume by some 0.1 %, more when it lies near the axes; the mean of twenty shows any bias. */
static void test_moving_keeps_the_volume(void **state) {
  (void)state;
  enum { TRIALS = 20 };
  const double volume = 31.3 * 42.7 * 25.1;
  Random random = {1};
  double mean = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    Triangles mesh = box((Vector){{0, 0, 0}}, (Vector){{31.3, 42.7, 25.1}});
    move_at_random(&mesh, &random);
    const MeshResult result = voxelize(copy_mesh(&mesh), unit_voxels());
    assert_true(result.mesh_volume_meaningful);
    assert_int_equal(mesh_messages.count, 0);
    CHECK_RELATIVE(result.mesh_volume_m3, volume, 1e-5);
    mean += result.voxel_volume_m3 / TRIALS;
    const int64_t *size = result.medium.pore->size;
    for (int64_t i = 0; i < mask_voxels(result.medium.pore); i++) {
      const int64_t at[3] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
      Vector centre;
      for (int axis = 0; axis < 3; axis++)
        centre.at[axis] = result.medium.corner_m[axis] + (double)at[axis] + 0.5;
      const double height = height_above(&mesh, centre);
      if (fabs(height) > sqrt(3) / 512)
        assert_int_equal(mask_get(result.medium.pore, at[0], at[1], at[2]), height > 0);
    }
    free(mesh.items);
    mask_destroy(result.medium.pore);
  }
  CHECK_RELATIVE(mean, volume, 5e-4);
}

static void test_units_padding_crop_and_inside(void **state) {
  (void)state;
  Triangles mesh = {0};
  add_ball(&mesh, (Vector){{5, 6, 7}}, 2);
  MeshOptions options = {.unit_m = 1e-3, .resolution = 40, .pad_m = {2e-4, 0, 5e-4}, .crop = BOX_WHOLE};
  const MeshResult whole = voxelize(copy_mesh(&mesh), options);
  check_size(whole.medium.pore, 44, 40, 50);
  CHECK_RELATIVE(whole.medium.voxel_m, 1e-4, 1e-6);
  CHECK_RELATIVE(whole.medium.corner_m[0], 2.8e-3, 1e-6);
  CHECK_RELATIVE(whole.voxel_volume_m3, whole.mesh_volume_m3, 5e-3);

  options.crop = (Box){{9, 5, 1}, {BOX_TO_END, 30, 22}};
  options.inside = INSIDE_FLUID;
  const MeshResult part = voxelize(mesh, options);
  check_size(part.medium.pore, 35, 25, 21);
  assert_int_equal(mesh_messages.count, 0);
  CHECK_RELATIVE(part.medium.corner_m[2], 4.6e-3, 1e-6);
  for (int z = 0; z < 21; z++)
    for (int y = 0; y < 25; y++)
      for (int x = 0; x < 35; x++)
        assert_true(mask_get(part.medium.pore, x, y, z) != mask_get(whole.medium.pore, x + 9, y + 5, z + 1));
  mask_destroy(whole.medium.pore);
  mask_destroy(part.medium.pore);
}

static void test_thin_parts_are_reported(void **state) {
  (void)state;
  static const struct {
    double from, to;
    bool thin, vanishes;
  } FINS[] = {
      {9.6, 10, true, true}, {9.3, 9.7, true, false}, {9, 10.2, true, false}, {9, 11.2, false, false}};
  for (size_t i = 0; i < sizeof FINS / sizeof *FINS; i++)
    for (int axis = 0; axis < 3; axis++) {
      Vector base = {{20, 20, 20}}, low = {{0, 0, 0}}, high = base;
      base.at[(axis + 1) % 3] = low.at[(axis + 1) % 3] = 6;
      low.at[axis] = FINS[i].from;
      high.at[axis] = FINS[i].to;
      Triangles mesh = box((Vector){{0, 0, 0}}, base);
      add_box(&mesh, low, high, 1);
      mask_destroy(voxelize(mesh, unit_voxels()).medium.pore);
      assert_int_equal(mesh_noticed("thinner than two voxels"), FINS[i].thin);
      assert_int_equal(mesh_noticed("vanish"), FINS[i].vanishes);
    }
  mask_destroy(voxelize(box((Vector){{0, 0, 0}}, (Vector){{20, 20, 0.4}}), unit_voxels()).medium.pore);
  assert_true(mesh_noticed("thinner than two voxels"));
}

static void test_bad_options_are_refused(void **state) {
  (void)state;
  const Triangles mesh = box((Vector){{0, 0, 0}}, (Vector){{20, 30, 40}});
  const Path path = save_mesh(&mesh);
  free(mesh.items);
  const struct {
    MeshOptions options;
    const char *words;
  } cases[] = {
      {{.voxel_m = 1}, "20 x 30 x 40; give --stl-unit"},
      {{.unit_m = 1}, "give --voxel-size"},
      {{.unit_m = 1, .voxel_m = 1, .resolution = 9}, "not both"},
      {{.unit_m = 1, .voxel_m = 1e-300}, "past the limit"},
      {{.unit_m = 1, .voxel_m = 1e-4, .crop = BOX_WHOLE}, "past the limit"},
      {{.unit_m = 1e-6, .voxel_m = 1e-4}, "less than one voxel"},
      {{.unit_m = 1, .voxel_m = 1, .pad_m = {0, -1, 0}}, "--pad"},
      {{.unit_m = 1, .voxel_m = 1, .crop = {{0, 0, 0}, {21, 5, 5}}}, "--crop"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    MeshResult result;
    CHECK_REFUSED(voxelize_file(path.text, cases[i].options, &result), STATUS_INPUT, cases[i].words);
    assert_null(result.medium.pore);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_faces_on_voxel_centres),  cmocka_unit_test(test_rays_through_vertices_and_edges),
      cmocka_unit_test(test_moving_keeps_the_volume), cmocka_unit_test(test_units_padding_crop_and_inside),
      cmocka_unit_test(test_thin_parts_are_reported), cmocka_unit_test(test_bad_options_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
