#include "src/solver/diagnostics.h"

/* With e the share of the power that is the odd loss at edges, and s that at the other nodes, the edges'
 * error is EDGE_ERROR sqrt(e) (e / (e + s))^EDGE_POWER: fitted to refinements of rocks, bone, an electrode,
 * foams and packs. */
#define EDGE_ERROR 2.8
#define EDGE_POWER 0.6
/* Where throats are a single voxel wide, that share goes on rising but the error does not. */
#define MOST_EDGE_ERROR 0.8
/* For each share s. Slits give 1 to 1.6, and ducts 0.3 to 0.7. */
#define SMOOTH_ERROR 1.1
/* Interpolated walls have no edges. Refining generated samples gives -0.6 to -0.4, and foams either sign. */
#define INTERPOLATED_ERROR (-0.4)

/* The mean pressure on a face of the box, less the linear fall; NaN if no node lies on it. */
static double face_pressure(Layout layout, const void *moments, int axis, bool high) {
  const Layer layer = {layout.lattice->grid, axis, high};
  double sums[2];
  layout_kernels(layout)->diagnose_layer(layout_backend(layout), &(AverageArgs){moments, layer},
                                         layer_is_cut(&layer) ? 0 : layer_area(&layer.grid, axis), sums);
  return sums[1] > 0 ? sums[0] / sums[1] / 3 : NAN;
}

VolumeAverages diagnose_averages(Layout layout, const void *moments, double permeability) {
  const Lattice *lattice = layout.lattice;
  const int along = lattice->faces.axis;
  double totals[MOMENT_COUNT];
  moments_total(layout, moments, totals);
  const double *momentum = totals + 1;
  VolumeAverages averages = {.gradient = {0}};
  averages.gradient[along] = 1;
  for (int axis = 0; axis < 3; axis++) {
    averages.velocity[axis] = permeability * (momentum[axis] / momentum[along]);
    if (axis == along || lattice->grid.faces[axis] == FACE_PERIODIC) continue;
    const double drop =
        face_pressure(layout, moments, axis, false) - face_pressure(layout, moments, axis, true);
    if (isfinite(drop))
      averages.gradient[axis] = drop / (double)(axis == 2 ? lattice->slab.slices : lattice->grid.size[axis]);
  }
  return averages;
}

/* The steady scheme is self-adjoint, so d ln k / d ln theta is exactly the share of the power that is lost by
 * mass which a pressure difference moves directly: the odd loss. The true flow has none. */
GridEstimate diagnose_grid(Stokes *stokes) {
  const Lattice *lattice = stokes->layout.lattice;
  double losses[MOMENT_COUNT];
  moments_total(stokes->layout, stokes_measure(stokes, SWEEP_LOSS), losses);
  const double at_edges = losses[LOSS_ODD_AT_EDGES] / losses[LOSS_TOTAL],
               elsewhere = losses[LOSS_ODD_ELSEWHERE] / losses[LOSS_TOTAL], odd = at_edges + elsewhere;
  const double edges = EDGE_ERROR * sqrt(at_edges) * pow(at_edges / odd, EDGE_POWER),
               smooth = SMOOTH_ERROR * elsewhere;
  const bool flat = edges < smooth / 2;
  /* In a tube D wide, a layer of unit thickness on the wall would take 8 / D of the power. The offsets are
   * those of square ducts and of round tubes of voxels. */
  const double throat = fmax(8 * losses[LOSS_TOTAL] / losses[LOSS_TIMES_WALLS] - (flat ? 3.8 : 1), 1);
  if (lattice->interpolates) return (GridEstimate){INTERPOLATED_ERROR * odd, 2, throat};
  return (GridEstimate){fmin(edges, MOST_EDGE_ERROR) + smooth, flat ? 2 : 1, throat};
}
