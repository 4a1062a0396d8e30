#include "src/commands/accuracy.h"

#include <inttypes.h>

#include "src/commands/stops.h"
#include "src/study/extrapolation.h"
#include "src/study/sample_load.h"

/* The grid error from which --extrapolate is advised. */
#define NOTABLE_ERROR 0.1
/* A change in a side of the box that may move the limit by a per cent. */
#define NOTABLE_RESIZING 0.003

static void describe_grid(Job *job, const Sample *sample, int axis, GridEstimate grid) {
  Summary *summary = &job->summary;
  summary_put(summary, summary_axis(summary, axis), "{so so so}", KEY(grid_error), json_figure(grid.error),
              KEY(throat_voxels), json_figure(grid.throat), KEY(throat_m),
              json_figure(grid.throat * sample->medium.voxel_m));
  if (!isfinite(grid.error)) return;
  summary_row(summary, "Grid error", "about %+.*f %%, with controlling throats %.1f voxels (%s) wide",
              grid.error < NOTABLE_ERROR, 100 * grid.error, grid.throat,
              TEXT(grid.throat * sample->medium.voxel_m, LENGTH));
  if (grid.error > NOTABLE_ERROR && !job->settings.extrapolate)
    messages_add(&job->messages, MESSAGE_GRID_ERROR, "xyz"[axis], 100 * grid.error, grid.throat);
}

static Status describe_diffusion(Summary *summary, const Sample *sample, int axis, const Permeability *p,
                                 Error *err) {
  const DiffusionResult *solve = &p->diffusion;
  const double tortuosity = p->formation_factor * sample->porosity;
  if (solve->stop == STOP_NO_FLOW_PATH)
    summary_row(summary, "Formation factor", "infinite: there is no path");
  else
    summary_row(summary, "Formation factor",
                "%.4g, a diffusive tortuosity of %.4g (%s after %" PRId64 " steps, %.2f s)",
                p->formation_factor, tortuosity, stop_name(solve->stop), solve->steps, p->diffusion_s);
  summary_put(summary, summary_axis(summary, axis), "{so so s{sI ss sf}}", KEY(formation_factor),
              json_figure(p->formation_factor), KEY(tortuosity), json_figure(tortuosity), KEY(diffusion),
              KEY(steps), (json_int_t)solve->steps, KEY(stop_reason), stop_name(solve->stop), KEY(time_s),
              p->diffusion_s);
  return stop_check(solve->stop, "diffusion", axis, err);
}

static void describe_extrapolation(Summary *summary, const Sample *sample, int axis, double k_m2,
                                   const Extrapolation *e) {
  const char *limit_of =
      shape_exists(&sample->medium.shape)
          ? "the limit of ever finer grids on the true surface of the mesh or generated sample"
          : "the limit of ever finer grids on this staircase of voxels, not on the real surface";
  const double error = k_m2 / e->limit_m2 - 1;
  if (isfinite(error)) {
    summary_row(summary, "Extrapolated", "%.4g m2 = %.4g mD, which puts the grid error at %+.1f %%",
                e->limit_m2, e->limit_m2 / MILLIDARCY_M2, 100 * error);
    summary_row(summary, "", "%s", limit_of);
  }
  if (e->steps > 0)
    summary_row(summary, "Voxels halved", "%.4g m2 = %.4g mD (%s after %" PRId64 " steps, %.2f s)",
                e->refined_m2, e->refined_m2 / MILLIDARCY_M2, stop_name(e->stop), e->steps, e->seconds);
  json_t *object = summary_axis(summary, axis);
  summary_put(summary, object, "{so so}", KEY(extrapolated_permeability_m2), json_figure(e->limit_m2),
              KEY(extrapolated_permeability_mD), json_figure(e->limit_m2 / MILLIDARCY_M2));
  summary_put(summary, summary_object(summary, object, KEY(extrapolation)), "{ss si so so sI ss sf}",
              KEY(limit_of), limit_of, KEY(order), e->order, KEY(refined_permeability_m2),
              json_figure(e->refined_m2), KEY(grid_error), json_figure(error), KEY(steps),
              (json_int_t)e->steps, KEY(stop_reason), stop_name(e->stop), KEY(time_s), e->seconds);
}

/* A true surface is voxelized afresh. What that has to remark on was said the first time. */
static Status halve_voxels(Job *job, const Sample *sample, Sample *fine, Error *err) {
  if (!shape_exists(&sample->medium.shape)) return extrapolation_split(sample, fine, err);
  SampleOptions options = job->settings.sample;
  options.refine *= 2;
  options.depth_m = sample_length_m(sample, 2); /* as it was rounded for the first grid */
  TRY(sample_load(job->settings.input, &options, fine, NULL, err));
  for (int axis = 0; axis < sample_axes(sample); axis++) {
    const double change = sample_length_m(fine, axis) / sample_length_m(sample, axis) - 1;
    if (fabs(change) > NOTABLE_RESIZING)
      messages_add(&job->messages, MESSAGE_BOX_CHANGED, "xyz"[axis], 100 * change);
  }
  return STATUS_OK;
}

static Status solve_finer(Job *job, const Setup *setup, const PermeabilityRequest *request,
                          const Permeability *first, Extrapolation *result, Error *err) {
  TRY(extrapolation_check(setup->backend, &setup->sample, first, err));
  Monitor monitor = job->monitor;
  monitor.task = (const char *const[]){"finer flow along x", "finer flow along y",
                                       "finer flow along z"}[request->faces.axis];
  Sample fine;
  Status status = halve_voxels(job, &setup->sample, &fine, err);
  if (status == STATUS_OK)
    status =
        extrapolation_measure(setup->backend, &fine, *request, first, &monitor, result, &job->messages, err);
  sample_release(&fine);
  return status;
}

static Status extrapolate(Job *job, const Setup *setup, const PermeabilityRequest *request,
                          const Permeability *first, Error *err) {
  const int axis = request->faces.axis;
  Extrapolation result = {.stop = STOP_NO_FLOW_PATH, .order = 1};
  if (first->solve.stop == STOP_CONVERGED) TRY(solve_finer(job, setup, request, first, &result, err));
  describe_extrapolation(&job->summary, &setup->sample, axis, first->permeability_m2, &result);
  return stop_check(result.stop, "the finer solve of --extrapolate", axis, err);
}

Status accuracy_axis(Job *job, const Setup *setup, const PermeabilityRequest *request,
                     const Permeability *result, Error *err) {
  const Sample *sample = &setup->sample;
  const int axis = request->faces.axis;
  if (!request->solver.skips_grid_error) describe_grid(job, sample, axis, result->solve.grid);
  if (request->diffuses) TRY(describe_diffusion(&job->summary, sample, axis, result, err));
  if (job->settings.extrapolate && stop_is_answer(result->solve.stop))
    TRY(extrapolate(job, setup, request, result, err));
  return STATUS_OK;
}
