/* Surface areas of bodies whose true area is known. A count of voxel faces would be up to 1.73 times too
 * high. */
#include "geometry/surface_area.h"
#include "tests/support/scans.h"

static double area_of(Mask *mask) {
  double area = 0, inverse = 0;
  Error err;
  assert_int_equal(surface_area(mask, &area, &err), STATUS_OK);
  mask_invert(mask);
  assert_int_equal(surface_area(mask, &inverse, &err), STATUS_OK);
  CHECK_RELATIVE(inverse, area, 0);
  mask_destroy(mask);
  return area;
}

static void test_spheres(void **state) {
  (void)state;
  const int64_t size[3] = {128, 64, 64};
  for (int radius = 10; radius <= 30; radius += 10) {
    Mask *mask = mask_of_noise(&(Random){0}, size, 0);
    FOR_VOXELS(x, y, z, size)
      mask_set(mask, x, y, z, hypot(hypot((double)x - 60.3, (double)y - 31.6), (double)z - 31.9) < radius);
    CHECK_RELATIVE(area_of(mask), 4 * M_PI * radius * radius, 0.01);
  }
}

/* Thirteen directions weigh a cylinder within 2.5 %, and a plane within 8 %; the worst is along an axis. */
static void test_cylinders_and_planes(void **state) {
  (void)state;
  const int64_t size[3] = {70, 70, 70};
  const double slopes[][2] = {{0, 0}, {0.2, 0}, {0.3, 0.4}, {0.45, 0.45}}; /* from the x axis */
  for (int i = 0; i < 4; i++) {
    const double a = slopes[i][0], b = slopes[i][1], stretch = sqrt(1 + a * a + b * b);
    Mask *cylinder = mask_of_noise(&(Random){0}, size, 0), *plane = mask_of_noise(&(Random){0}, size, 0);
    FOR_VOXELS(x, y, z, size) {
      const double u = (double)x - 34.4, v = (double)y - 34.7, w = (double)z - 34.2;
      const double along = (u + a * v + b * w) / stretch;
      mask_set(cylinder, x, y, z, u * u + v * v + w * w - along * along < 14 * 14);
      mask_set(plane, x, y, z, along < 0);
    }
    CHECK_RELATIVE(area_of(cylinder), 2 * M_PI * 14 * 70 * stretch, 0.025);
    CHECK_RELATIVE(area_of(plane), 70 * 70 * stretch, 0.08);
  }
}

static void test_box_faces_do_not_count(void **state) {
  (void)state;
  for (int64_t side = 1; side < 70; side += 21)
    assert_true(area_of(mask_of_noise(&(Random){0}, (int64_t[]){side, 2, 1}, 1)) == 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_spheres),
      cmocka_unit_test(test_cylinders_and_planes),
      cmocka_unit_test(test_box_faces_do_not_count),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
