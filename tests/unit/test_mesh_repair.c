/* A damaged mesh must give the mask of the sound one, and say what was done. */
#include "geometry/generate/generate.h"
#include "geometry/mesh/surface.h"
#include "io/stl_read.h"
#include "src/output/sample_files.h"
#include "tests/support/meshes.h"

enum { TRIALS = 5 };

static const Vector ORIGIN = {{0, 0, 0}};

/* Frees both meshes. */
static void check_repaired(Triangles sound, Triangles damaged, int64_t allowed, const char *notice) {
  const MeshResult expected = voxelize(sound, unit_voxels()), got = voxelize(damaged, unit_voxels());
  assert_in_range(masks_differ(expected.medium.pore, got.medium.pore), 0, allowed);
  CHECK_THAT(!notice || mesh_noticed(notice), "no notice says '%s'", notice);
  mask_destroy(expected.medium.pore);
  mask_destroy(got.medium.pore);
}

/* A ball with a cavity that holds a smaller ball, and a bar that overlaps its wall. The bar comes last. */
static Triangles assembly(Random *random) {
  Triangles mesh = {0};
  add_ball(&mesh, ORIGIN, 12);
  reverse_from(&mesh, 0);
  add_ball(&mesh, ORIGIN, 20);
  add_ball(&mesh, ORIGIN, 6);
  add_box(&mesh, (Vector){{14, -4, -4}}, (Vector){{30, 4, 4}}, 4);
  move_at_random(&mesh, random);
  return mesh;
}
enum { BAR_TRIANGLES = 12 * 4 * 4 };

static void test_overlaps_give_the_union_and_cavities_stay(void **state) {
  (void)state;
  Random random = {1};
  for (int trial = 0; trial < TRIALS; trial++) {
    Triangles mesh = {0};
    add_box(&mesh, (Vector){{5, 5, 5}}, (Vector){{15, 15, 15}}, 1);
    reverse_from(&mesh, 0);
    add_box(&mesh, ORIGIN, (Vector){{40, 40, 40}}, 1);
    add_box(&mesh, (Vector){{20, 20, 20}}, (Vector){{60, 60, 60}}, 1);
    add_box(&mesh, (Vector){{45, 45, 45}}, (Vector){{55, 55, 55}}, 1);
    if (trial > 0) move_at_random(&mesh, &random);
    const MeshResult result = voxelize(mesh, unit_voxels());
    CHECK_RELATIVE(result.voxel_volume_m3, 2 * 64000 - 8000 - 1000, trial > 0 ? 1e-3 : 0);
    assert_true(mesh_noticed("union") && !result.mesh_volume_meaningful);
    mask_destroy(result.medium.pore);
  }
}

static void test_inside_out(void **state) {
  (void)state;
  Random random = {2};
  for (int trial = 0; trial < 4; trial++) {
    const Triangles sound = assembly(&random);
    Triangles damaged = copy_mesh(&sound);
    if (trial != 1) reverse_from(&damaged, 0);
    if (trial >= 1 && trial != 3) reverse_from(&damaged, damaged.count - BAR_TRIANGLES);
    check_repaired(sound, damaged, 0, "inside out");
  }
}

static void test_flipped_triangles(void **state) {
  (void)state;
  Random random = {3};
  for (int trial = 0; trial < TRIALS; trial++) {
    const Triangles sound = assembly(&random);
    Triangles damaged = copy_mesh(&sound);
    for (int64_t i = 0; i < damaged.count; i++)
      if (random_uniform(&random) < 0.3) triangle_reverse(&damaged.items[i]);
    check_repaired(sound, damaged, 0, "flipped");
  }
}

/* Where neighbouring triangles are lost, the patch is a chord of the curved surface: a few voxels in 30000.
 */
static void test_dropped_doubled_and_flipped_triangles(void **state) {
  (void)state;
  Random random = {4};
  for (int trial = 0; trial < TRIALS; trial++) {
    const Triangles sound = assembly(&random);
    Triangles damaged = {0};
    for (int64_t i = 0; i < sound.count; i++) {
      const int64_t fate = random_between(&random, 0, 49);
      for (int copy = 0; copy < (fate == 0 ? 0 : fate == 1 ? 2 : 1); copy++)
        assert_true(triangles_append(&damaged, &sound.items[i]));
      if (fate == 2) triangle_reverse(&damaged.items[damaged.count - 1]);
    }
    if (trial % 2) reverse_from(&damaged, 0);
    check_repaired(sound, damaged, 10, "hole");
  }
}

/* No two corners are equal any more. The surface moves by 1e-4 voxels, which can pass a few voxel centres. */
static void test_round_off_cracks(void **state) {
  (void)state;
  Random random = {5};
  const Triangles sound = assembly(&random);
  const Triangles damaged = copy_mesh(&sound);
  for (int64_t i = 0; i < damaged.count; i++)
    for (int k = 0; k < 9; k++)
      damaged.items[i].corner[k / 3][k % 3] += (float)(2e-4 * (random_uniform(&random) - 0.5));
  check_repaired(sound, damaged, 5, "cracks");
}

/* Each face is divided in its own way, so that faces share only the box's corners. */
static void test_faces_meshed_separately(void **state) {
  (void)state;
  const int primes[BOX_FACES] = {1, 2, 3, 5, 7, 11};
  const Vector high = {{30, 24, 20}};
  for (uint64_t trial = 0; trial < TRIALS; trial++) {
    Triangles sound = {0}, damaged = {0};
    add_box(&sound, ORIGIN, high, 1);
    for (int face = 0; face < BOX_FACES; face++) {
      Triangles whole = {0};
      add_box(&whole, ORIGIN, high, primes[face]);
      for (int64_t i = 0; i < whole.count / BOX_FACES; i++)
        assert_true(triangles_append(&damaged, &whole.items[face * whole.count / BOX_FACES + i]));
      free(whole.items);
    }
    if (trial > 0) move_at_random(&sound, &(Random){trial});
    if (trial > 0) move_at_random(&damaged, &(Random){trial});
    check_repaired(sound, damaged, 10, "cracks");
  }
}

static void test_bodies_that_share_a_face(void **state) {
  (void)state;
  Triangles mesh = {0};
  add_box(&mesh, ORIGIN, (Vector){{10, 10, 10}}, 2);
  add_box(&mesh, (Vector){{10, 0, 0}}, (Vector){{20, 10, 10}}, 2);
  add_box(&mesh, (Vector){{20, 10, 0}}, (Vector){{30, 20, 10}}, 2);
  const MeshResult result = voxelize(mesh, unit_voxels());
  CHECK_RELATIVE(result.voxel_volume_m3, 3000, 0);
  CHECK_RELATIVE(result.mesh_volume_m3, 3000, 1e-12);
  assert_int_equal(mesh_messages.count, 0);
  mask_destroy(result.medium.pore);
}

/* Rock is cut mostly through its solid and foam through its pores, and both across the box's edges. */
static void test_cut_open_at_the_box(void **state) {
  (void)state;
  for (int trial = 0; trial < 8; trial++) {
    GenerateOptions options = generate_defaults(trial % 2 ? SAMPLE_ROCK : SAMPLE_RANDOM_SPHERES);
    memcpy(options.size, (int64_t[]){30, 26, 28}, sizeof options.size);
    options.voxel_m = 1;
    options.seed = (uint64_t)trial;
    options.porosity = trial % 2 ? 0.25 : 0.7;
    *(trial % 2 ? &options.correlation_m : &options.diameter_m) = trial % 2 ? 3 : 9;
    const Path path = scratch_path("sample.stl");
    GenerateInfo info;
    CHECK_OK(generated_write_stl(&options, path.text, 1, &info, &mesh_messages, &test_error));
    Triangles sound;
    CHECK_OK(stl_read(path.text, &sound, &test_error));
    Triangles open = copy_mesh(&sound);
    const int faces[] = {ALL_FACES, ALL_FACES & ~1, 0x33, 0x15};
    assert_true(remove_caps(&open, faces[trial / 2]) > 0);
    if (trial >= 4) reverse_from(&open, 0);
    check_repaired(sound, open, 0, "capped");
  }
}

/* The rims of the two faces that remain are whole loops, yet they are not holes in those faces. */
static void test_block_without_its_sides(void **state) {
  (void)state;
  Triangles sound = {0};
  add_ball(&sound, (Vector){{15, 12, 10}}, 6);
  reverse_from(&sound, 0);
  add_box(&sound, ORIGIN, (Vector){{30, 24, 20}}, 2);
  Triangles open = copy_mesh(&sound);
  remove_caps(&open, 0x33);
  check_repaired(sound, open, 0, "capped");
}

/* A box is down to its top, its bottom and a thread between them. One loop runs round all three, and its area
 * cancels, yet it is no crack. */
static void test_opening_whose_area_cancels(void **state) {
  (void)state;
  const Vector u = {{30, 0, 0}}, v = {{0, 24, 0}}, w = {{0, 0, 20}}, strip = {{4e-3, 0, 0}};
  Triangles sound = {0}, open = {0};
  add_box(&sound, ORIGIN, (Vector){{30, 24, 20}}, 1);
  add_quad(&open, ORIGIN, v, strip);
  add_quad(&open, strip, v, vector_subtract(u, strip));
  add_quad(&open, w, strip, v);
  add_quad(&open, vector_add(w, strip), vector_subtract(u, strip), v);
  add_quad(&open, ORIGIN, strip, w);
  check_repaired(sound, open, 0, "capped");
}

static void test_missing_flat_face(void **state) {
  (void)state;
  Random random = {6};
  for (int trial = 0; trial < 2 * TRIALS; trial++) {
    Triangles sound = {0};
    add_box(&sound, ORIGIN, (Vector){{30, 24, 20}}, 1);
    if (trial > 1) move_at_random(&sound, &random);
    Triangles damaged = copy_mesh(&sound);
    damaged.count -= 2;
    if (trial % 2) reverse_from(&damaged, 0);
    check_repaired(sound, damaged, 10, "not closed");
  }
}

static void check_no_inside(Triangles mesh) {
  const Path path = save_mesh(&mesh);
  free(mesh.items);
  MeshResult result;
  CHECK_REFUSED(voxelize_file(path.text, unit_voxels(), &result), STATUS_INPUT, "has no inside");
}

static void test_sheets_are_refused(void **state) {
  (void)state;
  Random random = {7};
  const Vector u = {{20, 0, 0}}, v = {{0, 20, 0}}, w = {{0, 0, 20}};
  for (int trial = 0; trial < 6; trial++) {
    Triangles mesh = {0};
    add_quad(&mesh, ORIGIN, u, v);
    if (trial / 2 == 1) add_quad(&mesh, ORIGIN, v, w);           /* folded */
    if (trial / 2 == 2) add_quad(&mesh, vector_add(w, u), v, u); /* two, apart */
    if (trial % 2) move_at_random(&mesh, &random);
    check_no_inside(mesh);
  }
  Triangles pleated = {0};
  for (int i = 0; i < 8; i++)
    add_quad(&pleated, (Vector){{3 * i, 0, i % 2 * 10}}, (Vector){{3, 0, i % 2 ? -10 : 10}}, v);
  add_quad(&pleated, (Vector){{-1.5, 0, 5}}, (Vector){{1.5, 0, -5}}, v);
  add_quad(&pleated, (Vector){{24, 0, 0}}, (Vector){{1.5, 0, 5}}, v);
  check_no_inside(pleated);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_overlaps_give_the_union_and_cavities_stay),
      cmocka_unit_test(test_inside_out),
      cmocka_unit_test(test_flipped_triangles),
      cmocka_unit_test(test_dropped_doubled_and_flipped_triangles),
      cmocka_unit_test(test_round_off_cracks),
      cmocka_unit_test(test_faces_meshed_separately),
      cmocka_unit_test(test_bodies_that_share_a_face),
      cmocka_unit_test(test_cut_open_at_the_box),
      cmocka_unit_test(test_block_without_its_sides),
      cmocka_unit_test(test_opening_whose_area_cancels),
      cmocka_unit_test(test_missing_flat_face),
      cmocka_unit_test(test_sheets_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
