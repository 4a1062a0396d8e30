#include "src/study/bench.h"

#include <inttypes.h>

#include "src/job/prepare.h"

/* A rock like Berea sandstone, with 5 million nodes: far more than any cache holds. */
static void choose_default_sample(Settings *settings) {
  SampleOptions *sample = &settings->sample;
  GenerateOptions *rock = &sample->generate;
  snprintf(settings->input, sizeof settings->input, GENERATED_PREFIX "rock");
  if (rock->size[0] == 0) rock->size[0] = rock->size[1] = rock->size[2] = 300;
  if (sample->scan.voxel_count == 0) sample->scan.voxel_count = 1, sample->scan.voxel_m[0] = 5e-6;
  if (isnan(rock->porosity)) rock->porosity = 0.2;
  if (isnan(rock->correlation_m)) rock->correlation_m = 5 * sample->scan.voxel_m[0];
}

static void describe(Summary *summary, Precision precision, Collision collision, const Bench *bench) {
  const char *kernel = collision == COLLISION_AUTO ? "creeping" : collision_name(collision);
  const double limit = 1e3 * bench->copy_gb_s / bench->bytes_per_update;
  summary_heading(summary, "The %s step in %s precision", kernel, precision_name(precision));
  summary_row(summary, "Fluid nodes", "%" PRId64, bench->nodes);
  summary_row(summary, "Rate", "%.0f million fluid updates a second", bench->mflups);
  summary_row(summary, "Traffic", "%.0f bytes an update", bench->bytes_per_update);
  summary_row(summary, "Copy bandwidth", "%.4g GB/s, which would allow %.0f million", bench->copy_gb_s,
              limit);
  summary_row(summary, "Share of that", "%.1f %%", 100 * bench->mflups / limit);
  summary_put(summary, summary->root, "{ss ss sI sf sf sf sf}", KEY(collision), kernel, KEY(precision),
              precision_name(precision), KEY(fluid_nodes), (json_int_t)bench->nodes, KEY(mflups),
              bench->mflups, KEY(bytes_per_update), bench->bytes_per_update, KEY(copy_gb_s), bench->copy_gb_s,
              KEY(bandwidth_share), bench->mflups / limit);
  if (bench->rank_nodes < bench->nodes)
    summary_row(summary, "Busiest rank", "%" PRId64 " nodes; sends %s a step", bench->rank_nodes,
                TEXT((double)bench->halo_bytes, BYTES));
  summary_put(summary, summary->root, "{sI sI}", KEY(rank_nodes), (json_int_t)bench->rank_nodes,
              KEY(halo_bytes), (json_int_t)bench->halo_bytes);
}

static Status run(Job *job, Error *err) {
  Settings *settings = &job->settings;
  if (settings->axis == AXIS_ALL)
    return error_set(err, STATUS_INPUT, "bench times one axis; give --axis x, y or z");
  if (!*settings->input) choose_default_sample(settings);
  const Collision collision = settings->sweep.method.model.collision;
  Setup setup;
  Bench bench;
  Status status = prepare_setup(job, PURPOSE_FLOW, &setup, err);
  if (status == STATUS_OK)
    status = bench_measure(setup.backend, &setup.sample, settings_faces(settings, settings->axis),
                           settings->solver.precision, collision, &bench, err);
  if (status == STATUS_OK) describe(&job->summary, settings->solver.precision, collision, &bench);
  setup_release(&setup);
  return status;
}

const Command BENCH_COMMAND = {
    "bench",
    "[INPUT]",
    "the kernel's rate beside the limit that memory sets",
    "  permea bench\n"
    "  permea bench berea.tif --voxel-size 5.345um --pore 0 --precision double --json\n",
    SAMPLE_GROUPS | IN(GROUP_BOX) | IN(GROUP_BENCH) | IN(GROUP_BACKEND) | IN(GROUP_FOLDER),
    false,
    run};
