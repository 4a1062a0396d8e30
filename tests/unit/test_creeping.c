/* The ends of a solve that no command line can bring about. */
#include "src/lattice/build.h"
#include "src/solver/creeping.h"
#include "tests/support/check.h"

/* Two rooms that a long hole joins. */
typedef struct {
  Backend *backend;
  Mask *pore;
  Lattice *lattice;
} Rooms;

static int build_rooms(void **state) {
  static Rooms rooms;
  CHECK_OK(backend_create(BACKEND_CPU, NULL, &rooms.backend, &test_error));
  CHECK_OK(mask_create((int64_t[]){40, 12, 12}, &rooms.pore, &test_error));
  mask_invert(rooms.pore);
  for (int row = 1; row < 12 * 12; row++)
    mask_row_fill(mask_row(rooms.pore, row % 12, row / 12), 15, 25, false);
  const Faces faces = {.axis = 0, .ends = FACE_PRESSURE, .sides = FACE_SEALED};
  CHECK_OK(lattice_create(rooms.backend, (Medium){.pore = rooms.pore}, faces, STORAGE_MOMENTS, &rooms.lattice,
                          &test_error));
  *state = &rooms;
  return 0;
}

static int destroy_rooms(void **state) {
  Rooms *rooms = *state;
  lattice_destroy(rooms->lattice);
  mask_destroy(rooms->pore);
  backend_destroy(rooms->backend);
  return 0;
}

static Status solve(const Rooms *rooms, CreepingSettings settings, CreepingResult *result) {
  return creeping_solve(rooms->lattice, &settings, &(Monitor){NULL, NULL, NULL}, result, NULL, NULL,
                        &test_error);
}

/* The scheme is stable at every positive viscosity, so a negative one stands in for a blow-up. The
 * accelerator must give way to plain steps before the run is given up. */
static void test_a_blow_up_is_reported(void **state) {
  CreepingSettings settings = creeping_defaults();
  settings.viscosity = -0.05;
  for (int plain = 0; plain < 2; plain++) {
    CreepingResult result;
    settings.plain = plain;
    CHECK_OK(solve(*state, settings, &result));
    assert_int_equal(result.stop, STOP_DIVERGED);
    assert_true(isinf(result.error));
    assert_int_equal(result.retreats > 0, !plain);
  }
}

static double nothing_free(Backend *backend) {
  (void)backend;
  return 0;
}

static void test_no_room_for_double_precision_is_no_answer(void **state) {
  Rooms *rooms = *state;
  CreepingSettings settings = creeping_defaults();
  settings.tolerance = 1e-5;
  CreepingResult result;
  CHECK_OK(solve(rooms, settings, &result));
  assert_int_equal(result.precision, PRECISION_DOUBLE);

  static BackendCalls cramped;
  cramped = *rooms->backend->calls;
  cramped.free_bytes = nothing_free;
  rooms->backend->calls = &cramped;
  CHECK_REFUSED(solve(rooms, settings, &result), STATUS_MACHINE, "needs double precision");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(test_a_blow_up_is_reported, build_rooms, destroy_rooms),
      cmocka_unit_test_setup_teardown(test_no_room_for_double_precision_is_no_answer, build_rooms,
                                      destroy_rooms),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
