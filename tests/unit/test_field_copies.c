/* A field's box goes to its place in the frame of the input. */
#include "base/random.h"
#include "src/study/field_copies.h"
#include "tests/support/check.h"

enum { SIDE = 6, MARGIN = 3, MOST_BYTES = 12 };

static int64_t below(Random *random, int64_t count) {
  return (int64_t)(random_uniform(random) * (double)count);
}

/* No byte of the box is 0. */
static uint8_t byte_at(int64_t index) {
  return (uint8_t)(1 + index % 251);
}

static void check_placement(const FieldCopy *copy, const int64_t frame[3], const int64_t origin[3],
                            int64_t bytes) {
  const int64_t *size = copy->pore->size, count = frame[0] * frame[1] * frame[2] * bytes;
  assert_memory_equal(copy->frame, frame, sizeof copy->frame);
  uint8_t *values = malloc((size_t)count);
  CHECK_THAT(values, "no memory");
  for (int64_t i = 0; i < count; i++) values[i] = byte_at(i);
  field_copy_place(copy, values, (size_t)bytes);
  for (int64_t i = 0; i < count; i++) {
    const int64_t voxel = i / bytes, x = voxel % frame[0] - origin[0],
                  y = voxel / frame[0] % frame[1] - origin[1], z = voxel / frame[0] / frame[1] - origin[2];
    const bool inside = x >= 0 && x < size[0] && y >= 0 && y < size[1] && z >= 0 && z < size[2];
    assert_int_equal(values[i], inside ? byte_at(((z * size[1] + y) * size[0] + x) * bytes + i % bytes) : 0);
  }
  free(values);
}

static void test_any_box_in_any_frame(void **state) {
  (void)state;
  Random random = {1};
  for (int trial = 0; trial < 300; trial++) {
    Sample sample = {.inside = 1};
    for (int d = 0; d < 3; d++) {
      sample.size[d] = 1 + below(&random, SIDE);
      sample.origin[d] = below(&random, MARGIN);
      sample.frame[d] = sample.origin[d] + sample.size[d] + below(&random, MARGIN);
    }
    FieldCopies copies = {.items = NULL};
    CHECK_OK(mask_create(sample.size, &sample.medium.pore, &test_error));
    CHECK_OK(field_copies_add_mask(&copies, &sample, &test_error));
    check_placement(copies.items, sample.frame, sample.origin, 1 + below(&random, MOST_BYTES));
    field_copies_release(&copies);
    sample_release(&sample);
  }
}

static void test_buffers_lengthen_the_frame(void **state) {
  (void)state;
  Mask *duct = NULL;
  CHECK_OK(mask_create((const int64_t[]){3, 4, 2 + 5 + 3}, &duct, &test_error));
  const Field field = {.pore = duct, .fluid = duct, .values = &(float){0}, .run_in = 2, .run_out = 3};
  const Sample whole = {.size = {3, 4, 5}, .frame = {3, 4, 5}},
               part = {.size = {3, 4, 5}, .frame = {6, 4, 9}, .origin = {1, 0, 3}};
  FieldCopies copies = {.items = NULL};
  CHECK_OK(field_copies_add(&copies, &whole, &field, NULL, 0, &test_error));
  CHECK_OK(field_copies_add(&copies, &part, &field, NULL, 1, &test_error));
  check_placement(&copies.items[0], duct->size, whole.origin, 4);
  check_placement(&copies.items[1], (const int64_t[]){6, 4, 2 + 9 + 3}, part.origin, 4);
  field_copies_release(&copies);
  mask_destroy(duct);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_any_box_in_any_frame),
      cmocka_unit_test(test_buffers_lengthen_the_frame),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
