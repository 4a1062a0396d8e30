/* Flow with inertia: the populations on a lattice, and plain time stepping. Everything here is in lattice
 * units. */
#pragma once

#include "src/solver/moments.h"
#include "src/solver/wall_pass.h"

/* Puts half-way bounce-back's walls exactly half-way, whatever the viscosity. */
#define MAGIC_LAMBDA (3.0 / 16)

static inline double lattice_lambda(const Lattice *lattice) {
  return lattice->interpolates ? INTERPOLATED_LAMBDA : MAGIC_LAMBDA;
}

typedef struct {
  Pool pool;
  const Lattice *lattice;
  Precision precision;
  const Kernels *run;
  Populations populations;
  void *moments;  /* physical moments, as of the last recording step */
  char *messages; /* to the neighbouring ranks, and then from them; NULL on a single rank */
  WallPass walls;
  StepKind kind;
  Relaxation relaxation;
  /* Its owner sets these: */
  const uint8_t *sponge;
  OpeningArgs ends[2]; /* the inlet and the outlet; with no nodes where there are none */
  MovingWall lid;      /* with no nodes if there is none */
  bool compressible;   /* the equilibrium of an isothermal gas */
  bool last_odd;       /* whether the last step was an odd one */
  int64_t steps;
} Flow;

static inline Layout flow_layout(const Flow *flow) {
  return (Layout){flow->lattice, flow->precision};
}

/* The back-end memory of the populations, their moments, the table and the sponge. */
double flow_bytes(double nodes, int dimensions, Precision precision);

/* The lattice is borrowed, and stores populations. */
Status flow_build(const Lattice *lattice, Precision precision, Flow *flow, Error *err);
void flow_release(Flow *flow);

/* The body force is along the lattice's axis. flow_set_collision must follow. */
void flow_set_fluid(Flow *flow, double viscosity, double force);

typedef enum { COLLISION_AUTO, COLLISION_BGK, COLLISION_TRT, COLLISION_MRT, COLLISION_REGULARISED } Collision;

/* The names of those after COLLISION_AUTO, with the argument between them: "|" for a text, a comma for a
 * list. */
#define COLLISION_NAMES(...) "bgk" __VA_ARGS__ "trt" __VA_ARGS__ "mrt" __VA_ARGS__ "regularised"

typedef struct {
  Collision collision;
  double smagorinsky; /* for MRT and the regularised collision */
  /* The regularised collision keeps Lambda until the odd moments' relaxation time is this much above 1/2. The
   * textbook value of 1/2 is the most stable, but roughens the walls: it adds 25 % to the drag of a coarse
   * foam. */
  double most_odd;
} CollisionModel;

/* The collision must not be COLLISION_AUTO. */
void flow_set_collision(Flow *flow, CollisionModel model);

/* Starts from the given moments, with no stress. */
void flow_start(Flow *flow, void *moments);

void flow_step(Flow *flow, bool record);

/* After a recording step: moves the populations to these moments, and leaves their stress. */
void flow_correct(const Flow *flow, const void *moments);

/* Straight after flow_start: adds the stress that goes with the strain of the same moments. */
void flow_add_strain(Flow *flow, void *moments);

/* Sums energy and enstrophy. Unless `vortices` is NULL, it receives the Q-criterion and the vorticity. */
void flow_diagnose(const Flow *flow, void *moments, void *vortices, double sums[DIAGNOSTIC_COUNT]);

/* The flow through each plane: the sum of the momentum along the axis, and the walls' detours in the last
 * step. */
void flow_plane_flows(const Flow *flow, const void *moments, double *planes);
