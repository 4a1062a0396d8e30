#include "src/study/classic/comparison.h"

#include <stdlib.h>

Status comparison_check(Comparison comparison, const Problem *problem, const Conditions *conditions,
                        Error *err) {
  if (comparison != COMPARE_COARSER) return STATUS_OK;
  if (problem->boundaries != BOUNDARIES_PERIODIC || conditions->dimensions != 2)
    return error_set(err, STATUS_INPUT,
                     "--compare coarser needs an exact flow: vortex, or taylor-green with --dimensions 2");
  if (conditions->resolution % 2 != 0)
    return error_set(err, STATUS_INPUT, "--compare coarser halves --resolution, so give an even one");
  return STATUS_OK;
}

/* The caller destroys *second, after a failure too. */
static Status run_again(Backend *backend, const TransientRun *run, const Conditions *conditions,
                        Precision precision, const Monitor *monitor, TransientRun **second, Error *err) {
  TRY(run_create(backend, run->domain.problem, conditions, precision, second, err));
  SavedState state = {"second", serialise_run, .context = *second};
  Status status = saved_state_begin(monitor->checkpointer, &state, err);
  while (status == STATUS_OK && !run_is_over(*second)) status = run_advance(*second, monitor, err);
  saved_state_end(&state);
  TRY(status);
  if ((*second)->stop != STOP_CONVERGED)
    return error_set(err, STATUS_UNCONVERGED, "the run to compare with ended early: %s",
                     stop_name((*second)->stop));
  return run_fetch(*second, err);
}

static void add_differences(const TransientRun *run, const TransientRun *second, Metrics *metrics) {
  const int64_t nodes = run_nodes(run);
  const double density = domain_density(&run->domain);
  double distances[2] = {0, 0}, sizes[2] = {0, 0}; /* of density and of velocity */
  for (int64_t i = 0; i < MOMENT_COUNT * nodes; i++) {
    const bool is_velocity = i >= nodes;
    const double scale = is_velocity ? 1 : density, theirs = second->values[i];
    distances[is_velocity] += pow(scale * (run->values[i] - theirs), 2);
    sizes[is_velocity] += pow(is_velocity ? theirs : 1 + density * theirs, 2);
  }
  comm_reduce(run_comm(run), REDUCE_SUM, distances, 2);
  comm_reduce(run_comm(run), REDUCE_SUM, sizes, 2);
  metrics_add(metrics, "velocity_difference", "Velocity off CPU's", sqrt(distances[1] / sizes[1]));
  metrics_add(metrics, "density_difference", "Density off CPU's", sqrt(distances[0] / sizes[0]));
}

static Status compare_with_cpu(const TransientRun *run, const Monitor *monitor, Metrics *metrics,
                               Error *err) {
  Backend *cpu = NULL;
  TRY(backend_create(BACKEND_CPU, run_comm(run), &cpu, err));
  TransientRun *second = NULL;
  const Status status = run_again(cpu, run, &run->domain.conditions, PRECISION_DOUBLE, monitor, &second, err);
  if (status == STATUS_OK) add_differences(run, second, metrics);
  run_destroy(second);
  backend_destroy(cpu);
  return status;
}

static Status compare_with_coarser(const TransientRun *run, const Monitor *monitor, Metrics *metrics,
                                   Error *err) {
  const Flow *flow = run->domain.flow;
  Conditions conditions = run->domain.conditions;
  conditions.resolution /= 2;
  conditions.mach *= 2;
  Metrics *coarse = calloc(1, sizeof *coarse);
  if (!coarse) return error_memory(err, "the comparison");
  TransientRun *second = NULL;
  const Status status =
      run_again(flow->pool.backend, run, &conditions, flow->precision, monitor, &second, err);
  if (status == STATUS_OK) {
    run->domain.problem->conclude(second, coarse);
    metrics_add(metrics, "coarser_velocity_error", "On the coarser grid", coarse->error);
    metrics_add(metrics, "order", "Order of accuracy", log2(coarse->error / metrics->error));
  }
  run_destroy(second);
  free(coarse);
  return status;
}

Status comparison_make(Comparison comparison, const TransientRun *run, const Monitor *monitor,
                       Metrics *metrics, Error *err) {
  if (comparison == COMPARE_OFF) return STATUS_OK;
  return (comparison == COMPARE_CPU ? compare_with_cpu : compare_with_coarser)(run, monitor, metrics, err);
}
