/* Opening a back end among others, and after another. */
#include "kernels/backend.h"
#include "tests/support/check.h"

static void add_a_rank_with_a_gpu(Comm *comm, Reduction reduction, double *values, int64_t count) {
  (void)comm, (void)reduction, (void)count;
  values[0] += 1;
}

static void test_a_rank_on_the_cpu_among_gpus_is_refused(void **state) {
  (void)state;
  const CommCalls calls = {.reduce = add_a_rank_with_a_gpu};
  Comm comm = {
      .rank = 1, .size = 2, .local_size = 1, .scratch = (double[2 * COMM_SCRATCH]){0}, .calls = &calls};
  Backend *backend = NULL;
  CHECK_REFUSED(backend_create(BACKEND_CPU, &comm, &backend, &test_error), STATUS_MACHINE,
                "only 1 of the 2 ranks");
  assert_null(backend);
}

/* As in a batch whose first sample runs out of memory. */
static void test_a_failure_on_the_gpu_does_not_reach_the_next_back_end(void **state) {
  (void)state;
  Pool pool = {NULL, NULL};
  if (backend_create(BACKEND_CUDA, NULL, &pool.backend, &test_error) != STATUS_OK) skip();
  assert_null(pool_take(&pool, INT64_C(1) << 46, 1));
  CHECK_REFUSED(backend_status(pool.backend, &test_error), STATUS_MACHINE, "out of memory");
  backend_destroy(pool.backend);

  CHECK_OK(backend_create(BACKEND_CUDA, NULL, &pool.backend, &test_error));
  uint32_t *values = pool_copy(&pool, (uint32_t[]){1, 2, 3, 0}, 4, sizeof *values);
  assert_int_equal(backend_scan(pool.backend, values, 3), 6);
  CHECK_OK(backend_status(pool.backend, &test_error));
  pool_release(&pool);
  backend_destroy(pool.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_rank_on_the_cpu_among_gpus_is_refused),
      cmocka_unit_test(test_a_failure_on_the_gpu_does_not_reach_the_next_back_end),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
