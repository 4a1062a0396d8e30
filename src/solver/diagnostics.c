#include "src/solver/diagnostics.h"

/* The grid error for each share of the power that the odd moments lose at edges: fitted to refinements of
 * rocks, bone, an electrode, foams and packs. */
#define EDGE_ERROR 3.8
/* Where throats are a single voxel wide, that share goes on rising but the error does not. */
#define MOST_EDGE_ERROR 1.2
/* For the other nodes. Theory gives 1/3 in a slit, and ducts show about 2/3. */
#define SMOOTH_ERROR 0.5
/* Interpolated walls have no edges. Refining generated samples and a foam's mesh gives 0.1 to 1.4, and coarse
 * lattices of spheres or struts either sign. */
#define INTERPOLATED_ERROR 0.4

/* The mean pressure on a face of the box, less the linear fall; NaN if no node lies on it. */
static double face_pressure(const Flow *flow, const void *moments, int axis, bool high) {
  const Layer layer = {flow->lattice->grid, axis, high};
  double sums[2];
  flow->run->diagnose_layer(flow->pool.backend, &(AverageArgs){moments, 0, layer},
                            layer_is_cut(&layer) ? 0 : layer_area(&layer.grid, axis), sums);
  return sums[1] > 0 ? sums[0] / sums[1] / 3 : NAN;
}

VolumeAverages diagnose_averages(const Flow *flow, const void *moments, double permeability) {
  const Lattice *lattice = flow->lattice;
  const int along = lattice->faces.axis;
  double momentum[3];
  flow->run->diagnose_momentum(flow->pool.backend,
                               &(AverageArgs){.moments = moments, .stride = lattice->table.stride},
                               lattice->nodes, momentum);
  VolumeAverages averages = {.gradient = {0}};
  averages.gradient[along] = 1;
  for (int axis = 0; axis < 3; axis++) {
    averages.velocity[axis] = permeability * (momentum[axis] / momentum[along]);
    if (axis == along || lattice->grid.faces[axis] == FACE_PERIODIC) continue;
    const double drop = face_pressure(flow, moments, axis, false) - face_pressure(flow, moments, axis, true);
    if (isfinite(drop))
      averages.gradient[axis] = drop / (double)(axis == 2 ? lattice->slab.slices : lattice->grid.size[axis]);
  }
  return averages;
}

/* A collision relaxes each part of the departure at this rate, and dissipates rate * (2 - rate) of its
 * square. */
static double loss_of(double excess) {
  const double rate = 1 / (excess + 0.5);
  return rate * (2 - rate);
}

/* The steady scheme is self-adjoint, so d ln k / d ln Lambda is exactly the share of the power that is lost
 * in the odd moments. The true flow has no such loss. */
GridEstimate diagnose_grid(Flow *flow) {
  const Lattice *lattice = flow->lattice;
  const Relaxation steady = flow->relaxation;
  /* A collision with no viscosity keeps the size of both parts, so what it sends shows what it received. */
  flow_set_fluid(flow, 0, 1);
  flow_step(flow, false);
  const LossArgs args = {lattice->grid, flow->populations, flow->last_odd, loss_of(steady.shear),
                         loss_of(steady.lambda / steady.shear)};
  double losses[LOSS_COUNT];
  flow->run->diagnose_losses(flow->pool.backend, &args, grid_words(&lattice->grid), losses);
  const double edges = EDGE_ERROR * losses[LOSS_ODD_AT_EDGES] / losses[LOSS_TOTAL],
               smooth = SMOOTH_ERROR * losses[LOSS_ODD_ELSEWHERE] / losses[LOSS_TOTAL];
  const bool flat = edges < smooth / 2;
  /* In a tube D wide, a layer of unit thickness on the wall would take 8 / D of the power. The offsets are
   * those of square ducts and of round tubes of voxels. */
  const double throat = fmax(8 * losses[LOSS_TOTAL] / losses[LOSS_TIMES_WALLS] - (flat ? 3 : 1), 1);
  const double odd = (losses[LOSS_ODD_AT_EDGES] + losses[LOSS_ODD_ELSEWHERE]) / losses[LOSS_TOTAL];
  if (lattice->interpolates) return (GridEstimate){INTERPOLATED_ERROR * odd, 2, throat};
  return (GridEstimate){fmin(edges, MOST_EDGE_ERROR) + smooth, flat ? 2 : 1, throat};
}
