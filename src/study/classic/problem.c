#include "src/study/classic/problem.h"

#include <strings.h>

#include "src/study/classic/time_series.h"

static const Problem *const PROBLEMS[] = {&TAYLOR_GREEN,        &CONVECTED_VORTEX,    &LID_DRIVEN_CAVITY,
                                          &CYLINDER_IN_CHANNEL, &OBSTACLE_IN_CHANNEL, NULL};

/* Rows of time series in a run whose length is given and whose interval is not. */
enum { USUAL_ROW_LIMIT = 2000 };

static void fill_in(Conditions *c, const Problem *problem) {
  const Conditions *usual = &problem->usual;
  if (c->dimensions == 0) c->dimensions = usual->dimensions;
  if (c->resolution == 0) c->resolution = usual->resolution;
  if (c->reynolds == 0) c->reynolds = usual->reynolds;
  if (c->mach == 0) c->mach = usual->mach;
  if (c->duration == 0) c->duration = usual->duration;
  if (c->interval == 0) c->interval = fmax(usual->interval, c->duration / USUAL_ROW_LIMIT);
  if (c->collision == COLLISION_AUTO)
    c->collision = c->reynolds / problem_length(problem, c) <= problem->stable_up_to ? usual->collision
                                                                                     : COLLISION_REGULARISED;
  if (c->equilibrium == EQUILIBRIUM_DEFAULT) c->equilibrium = usual->equilibrium;
}

static Status check(const Problem *problem, const Conditions *c, Error *err) {
  if (problem->planar && c->dimensions == 3)
    return error_set(err, STATUS_INPUT, "%s is a flow in two dimensions; leave --dimensions out",
                     problem->name);
  if (fabs(remainder(problem->box[1] * c->resolution, 1)) > 1e-6)
    return error_set(
        err, STATUS_INPUT,
        "the box of %s would be %g voxels wide; give a --resolution that makes that whole, such as %d",
        problem->name, problem->box[1] * c->resolution, problem->usual.resolution);
  if (c->smagorinsky > 0 && c->collision < COLLISION_MRT)
    return error_set(err, STATUS_INPUT, "--smagorinsky needs --collision mrt or regularised");
  if (c->duration / c->interval > TIME_SERIES_LIMIT - 2)
    return error_set(err, STATUS_INPUT,
                     "the series would have %.3g rows and the limit is %d; raise --interval",
                     c->duration / c->interval, TIME_SERIES_LIMIT - 2);
  if (c->duration * problem_time(problem, c) > 1e12)
    return error_set(err, STATUS_INPUT, "the run would take %.3g steps; lower --duration or raise --mach",
                     c->duration * problem_time(problem, c));
  return STATUS_OK;
}

Status problem_choose(const char *name, Conditions *conditions, const Problem **problem, Error *err) {
  const Problem *const *entry = PROBLEMS;
  while (*entry && strcasecmp((*entry)->name, name) != 0) entry++;
  *problem = *entry;
  if (!*problem)
    return error_set(
        err, STATUS_INPUT,
        "there is no flow called '%s'; choose taylor-green, vortex, cavity, cylinder or obstacle", name);
  fill_in(conditions, *problem);
  return check(*problem, conditions, err);
}
