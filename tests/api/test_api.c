/* The shared library, through its public header alone. */
#include <fenv.h>
#include <ftw.h>
#include <math.h>
#include <omp.h>
#include <permea.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It needs the headers above. */
#include <cmocka.h>

enum { NX = 6, NY = 5, NZ = 4, VOXELS = NX * NY * NZ };
#define K "axes.z.permeability_m2"

/* An open box but for two voxels. */
static const uint8_t IMAGE[NZ][NY][NX] = {[1][2][3] = 1, [2][0][1] = 1};
static const permea_array ARRAY = {sizeof ARRAY, IMAGE, {NX, NY, NZ}, .type = PERMEA_UINT8};
static const double PORE = 0;
static const permea_options OPTIONS = {sizeof OPTIONS, .array = &ARRAY, .voxel_size_m = 5e-6, .pore = &PORE,
                                       .pore_count = 1};

static permea_result *run(const permea_options *options, permea_status expected) {
  permea_result *result = NULL;
  const permea_status status = permea_run("permeability", options, &result);
  if (status != expected) fail_msg("%s: %s", permea_status_text(status), permea_message(result));
  return result;
}

/* NaN after a failure. */
static double permeability(const permea_options *options) {
  permea_result *result = NULL;
  const double k = permea_run("permeability", options, &result) == PERMEA_OK ? permea_number(result, K) : NAN;
  permea_free(result);
  return k;
}

static void check_refused(const permea_options *options, const char *words) {
  permea_result *result = run(options, PERMEA_BAD_INPUT);
  if (!strstr(permea_message(result), words)) fail_msg("'%s' lacks '%s'", permea_message(result), words);
  assert_null(permea_json(result));
  permea_free(result);
}

static void test_getters(void **state) {
  (void)state;
  permea_result *result = run(&OPTIONS, PERMEA_OK);
  assert_string_equal(permea_message(result), "");
  assert_string_equal(permea_text(result, "version"), permea_version());
  assert_string_equal(permea_text(result, "axes.z.stop_reason"), "converged");
  assert_true(permea_count(result, "shape") == 3 && permea_number(result, "shape.1") == NY);
  assert_true(permea_number(result, K) ==
              strtod(strstr(permea_json(result), "\"permeability_m2\":") + 18, NULL));
  assert_non_null(strstr(permea_summary(result), "Flow along z"));
  const char *const absent[] = {"",         "axes",     "axes.x.steps", "shape.3",
                                "shape.-1", "shape.1x", "shape.",       "format.0"};
  for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
    assert_true(isnan(permea_number(result, absent[i])) && !permea_text(result, absent[i]));
  assert_int_equal(permea_field_count(result), 0);
  permea_free(result);
  assert_true(isnan(permea_number(NULL, K)) && *permea_message(NULL) && permea_field_count(NULL) == 0);
}

static void test_members_numbers_and_text_agree(void **state) {
  (void)state;
  const double voxel_m[] = {5e-6, 5e-6, 5e-6};
  const permea_setting numbers[] = {{"voxel_size", NULL, voxel_m, 3}, {"pore", NULL, &PORE, 1}, {0}},
                       text[] = {
                           {"voxel-size", .text = "5um"}, {"pore", .text = "1"}, {.name = "invert"}, {0}};
  const double k = permeability(&OPTIONS);
  assert_true(k > 0);
  assert_true(permeability(&(permea_options){sizeof OPTIONS, .array = &ARRAY, .settings = numbers}) == k);
  assert_true(permeability(&(permea_options){sizeof OPTIONS, .array = &ARRAY, .settings = text}) == k);
}

static void test_older_and_newer_callers(void **state) {
  (void)state;
  const size_t old_size = offsetof(permea_options, axis);
  permea_options *older = malloc(old_size);
  assert_non_null(older);
  memcpy(older, &OPTIONS, old_size);
  memcpy(older, &old_size, sizeof old_size);
  struct {
    permea_options options;
    double later;
  } newer = {OPTIONS, 0};
  newer.options.size = sizeof newer;
  assert_true(permeability(older) == permeability(&newer.options));
  free(older);
  newer.later = 1;
  check_refused(&newer.options, "use a newer one");
  check_refused(&(permea_options){.array = &ARRAY}, "sizeof");
  check_refused(NULL, "sizeof");
}

static void test_refusals(void **state) {
  (void)state;
  check_refused(&(permea_options){.size = sizeof OPTIONS}, "needs its INPUT");
  check_refused(&(permea_options){sizeof OPTIONS, .path = "absent.tif"}, "absent.tif");
  check_refused(&(permea_options){sizeof OPTIONS, .path = "a.tif", .array = &ARRAY}, "not both");
  check_refused(&(permea_options){sizeof OPTIONS, .array = &ARRAY, .voxel_size_m = -1}, "above zero");
  check_refused(&(permea_options){sizeof OPTIONS, .array = &ARRAY, .voxel_size_m = NAN}, "--voxel-size");
  permea_options options = OPTIONS;
  options.settings = (const permea_setting[]){{"duct", .text = "round"}, {0}};
  check_refused(&options, "no option 'duct'");
  options.settings = (const permea_setting[]){{.name = "sides"}, {0}};
  check_refused(&options, "needs its value");
  options = OPTIONS;
  options.array = &(permea_array){sizeof ARRAY, IMAGE, .shape = {NX, NY, NZ}};
  check_refused(&options, "needs its type");
  options.array = &(permea_array){sizeof ARRAY, IMAGE, {NX, -1, NZ}, .type = PERMEA_UINT8};
  check_refused(&options, "-1 voxels along y");
}

static void test_a_field_carries_the_reported_flow(void **state) {
  (void)state;
  permea_options options = OPTIONS;
  options.keep_fields = 1;
  permea_result *result = run(&options, PERMEA_OK);
  permea_field field = {.size = sizeof field};
  assert_int_equal(permea_field_describe(result, 0, &field), PERMEA_OK);
  assert_true(field.shape[0] == NX && field.axis == 2 && field.point == -1 && field.voxel_size_m == 5e-6);
  float velocity[VOXELS][3];
  uint8_t pore[VOXELS];
  assert_int_equal(permea_field_read(result, 0, PERMEA_VELOCITY, velocity, sizeof velocity), PERMEA_OK);
  assert_int_equal(permea_field_read(result, 0, PERMEA_PORE, pore, sizeof pore), PERMEA_OK);
  double mean = 0;
  for (int i = 0; i < VOXELS; i++) {
    assert_true(pore[i] == !((const uint8_t *)IMAGE)[i] && pore[i] == (velocity[i][2] != 0));
    mean += velocity[i][2] / VOXELS;
  }
  assert_true(fabs(mean / permea_number(result, "axes.z.velocity_m_s") - 1) < 1e-3); /* the run's tolerance */
  assert_int_equal(permea_field_read(result, 0, PERMEA_PRESSURE, pore, sizeof pore), PERMEA_BAD_INPUT);
  assert_int_equal(permea_field_read(result, 1, PERMEA_PORE, pore, sizeof pore), PERMEA_BAD_INPUT);
  permea_free(result);
}

static void test_a_mask_has_no_flow_and_an_open_box_has_a_linear_concentration(void **state) {
  (void)state;
  permea_options options = OPTIONS;
  options.keep_fields = 1;
  permea_result *result = NULL;
  uint8_t pore[VOXELS];
  float values[VOXELS];
  assert_int_equal(permea_run("inspect", &options, &result), PERMEA_OK);
  assert_int_equal(permea_field_read(result, 0, PERMEA_PORE, pore, sizeof pore), PERMEA_OK);
  assert_int_equal(permea_field_read(result, 0, PERMEA_PRESSURE, values, sizeof values), PERMEA_BAD_INPUT);
  permea_free(result);
  options.pore = (const double[]){0, 1};
  options.pore_count = 2;
  options.settings = (const permea_setting[]){
      {.name = "diffusion"}, {.name = "note", .text = "well=A"}, {.name = "note", .text = "depth=2"}, {0}};
  result = run(&options, PERMEA_OK);
  assert_string_equal(permea_text(result, "notes.well"), "A");
  assert_int_equal(permea_field_read(result, 0, PERMEA_CONCENTRATION, values, sizeof values), PERMEA_OK);
  for (int i = 0; i < VOXELS; i++) {
    const int z = i / (NX * NY);
    assert_true(pore[i] == !((const uint8_t *)IMAGE)[i]);
    assert_true(fabs(values[i] - (1 - (z + 0.5) / NZ)) < 1e-6); /* single precision */
  }
  permea_free(result);
}

static int cancel_once_stepping(const permea_progress *progress, void *caller) {
  assert_true(pthread_equal(pthread_self(), *(pthread_t *)caller));
  return progress->steps > 0 && strcmp(progress->task, "flow along z") == 0;
}

/* Plain stepping at so low a viscosity would take minutes. */
static void test_progress_cancels(void **state) {
  (void)state;
  pthread_t caller = pthread_self();
  permea_options options = OPTIONS;
  options.progress = cancel_once_stepping;
  options.context = &caller;
  options.settings = (const permea_setting[]){
      {"refine", .text = "12"}, {.name = "plain"}, {"lattice-viscosity", .text = "0.01"}, {0}};
  permea_result *result = run(&options, PERMEA_CANCELLED);
  assert_string_equal(permea_text(result, "axes.z.stop_reason"), "interrupted");
  permea_free(result);
}

static void test_the_caller_keeps_its_settings(void **state) {
  (void)state;
  const double k = permeability(&OPTIONS);
  permea_options options = OPTIONS;
  options.threads = 2;
  omp_set_num_threads(3);
  fesetround(FE_UPWARD);
  const double same = permeability(&options);
  assert_int_equal(fegetround(), FE_UPWARD);
  fesetround(FE_TONEAREST);
  assert_true(same == k);
  assert_int_equal(omp_get_max_threads(), 3);
  sigset_t blocked;
  struct sigaction action;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  sigaction(SIGTERM, NULL, &action);
  assert_true(!sigismember(&blocked, SIGTERM) && action.sa_handler == SIG_DFL);
}

typedef struct {
  permea_options options;
  double k;
} Errand;

static void *run_errand(void *context) {
  Errand *errand = context;
  errand->k = permeability(&errand->options);
  return NULL;
}

static void test_threads_at_once(void **state) {
  (void)state;
  enum { COUNT = 4 };
  Errand errands[COUNT];
  pthread_t threads[COUNT];
  for (int i = 0; i < COUNT; i++) {
    errands[i].options = OPTIONS;
    errands[i].options.threads = 1 + i % 2;
    errands[i].options.voxel_size_m *= i + 1;
    assert_int_equal(pthread_create(&threads[i], NULL, run_errand, &errands[i]), 0);
  }
  for (int i = 0; i < COUNT; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < COUNT; i++) assert_true(errands[i].k == permeability(&errands[i].options));
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
  (void)facts, (void)kind, (void)place;
  return remove(path);
}

static void test_another_command_needs_overwrite(void **state) {
  (void)state;
  char folder[] = "out-XXXXXX";
  permea_options options = OPTIONS;
  assert_non_null(options.out = mkdtemp(folder));
  permea_result *result = NULL;
  assert_int_equal(permea_run("inspect", &options, &result), PERMEA_OK);
  permea_free(result);
  check_refused(&options, "holds the results of inspect array");
  options.settings = (const permea_setting[]){{.name = "overwrite"}, {0}};
  assert_true(permeability(&options) > 0);
  assert_int_equal(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_getters),
      cmocka_unit_test(test_members_numbers_and_text_agree),
      cmocka_unit_test(test_older_and_newer_callers),
      cmocka_unit_test(test_refusals),
      cmocka_unit_test(test_a_field_carries_the_reported_flow),
      cmocka_unit_test(test_a_mask_has_no_flow_and_an_open_box_has_a_linear_concentration),
      cmocka_unit_test(test_progress_cancels),
      cmocka_unit_test(test_the_caller_keeps_its_settings),
      cmocka_unit_test(test_threads_at_once),
      cmocka_unit_test(test_another_command_needs_overwrite),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
