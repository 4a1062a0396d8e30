/* The named flows of `permea transient`. Each has a length L and a speed U of its own, and every quantity
 * here is in those: time in L / U, and pressure in rho U^2. */
#pragma once

#include "geometry/shape.h"
#include "src/solver/channel.h"

typedef enum { EQUILIBRIUM_DEFAULT, EQUILIBRIUM_INCOMPRESSIBLE, EQUILIBRIUM_COMPRESSIBLE } Equilibrium;

/* A member that is zero was not given, and takes the problem's own value. */
typedef struct {
  int dimensions;
  int resolution; /* voxels along the problem's span */
  double reynolds, mach;
  double duration, interval; /* of the run, and between the rows of its time series */
  Collision collision;
  double smagorinsky;
  Equilibrium equilibrium;
} Conditions;

typedef struct {
  double pressure;
  Vector velocity;
} State;

typedef enum {
  BOUNDARIES_PERIODIC,
  BOUNDARIES_LID,          /* walls, of which the one at the top of y moves along x at U */
  BOUNDARIES_FED_CHANNEL,  /* walls across y, a parabolic inlet with a mean of U, and a fixed pressure at the
                          outlet */
  BOUNDARIES_OPEN_CHANNEL, /* the same walls, the starting pressure held at the inlet, and plain outflow */
} Boundaries;

typedef struct TransientRun TransientRun;
typedef struct Metrics Metrics;

typedef struct {
  const char *name, *title;
  Conditions usual;
  /* The highest cell Reynolds number, U h / nu, at which its usual collision is known to last. */
  double stable_up_to;
  bool planar;   /* it has no form in three dimensions */
  double span;   /* the length that Conditions.resolution counts the voxels of */
  double box[2]; /* along x and y, in spans; along z it is one span, or one slice */
  Boundaries boundaries;
  LevelSet *body; /* or NULL; it takes no context */
  bool curved;    /* its walls are interpolated */
  /* The flow at time 0, or NULL for rest. */
  State (*start)(const Conditions *conditions, Vector point);
  /* Adds what is known of this flow, from a finished run that has fetched its field. */
  void (*conclude)(const TransientRun *run, Metrics *metrics);
} Problem;

extern const Problem TAYLOR_GREEN, CONVECTED_VORTEX, LID_DRIVEN_CAVITY, CYLINDER_IN_CHANNEL,
    OBSTACLE_IN_CHANNEL;

/* Finds the problem of this name, fills in what `conditions` leave open, and checks them. */
Status problem_choose(const char *name, Conditions *conditions, const Problem **problem, Error *err);

/* Of the whole box, in voxels. */
static inline void problem_size(const Problem *problem, const Conditions *conditions, int64_t size[3]) {
  for (int axis = 0; axis < 2; axis++) size[axis] = llround(problem->box[axis] * conditions->resolution);
  size[2] = conditions->dimensions == 2 ? 1 : conditions->resolution;
}

/* In lattice units: L, U, and L / U. */
static inline double problem_length(const Problem *problem, const Conditions *conditions) {
  return conditions->resolution / problem->span;
}

static inline double problem_speed(const Conditions *conditions) {
  return conditions->mach / sqrt(3);
}

static inline double problem_time(const Problem *problem, const Conditions *conditions) {
  return problem_length(problem, conditions) / problem_speed(conditions);
}
