/* Vortices in a periodic box. */
#include "src/study/classic/metrics.h"

/* Taylor and Green (1937). Its form in two dimensions keeps its shape as it decays. */
static State decaying_cells(const Conditions *conditions, Vector point, double time) {
  const double x = point.at[0], y = point.at[1], size = exp(-2 * time / conditions->reynolds);
  return (State){size * size * (cos(2 * x) + cos(2 * y)) / 4,
                 {{size * sin(x) * cos(y), -size * cos(x) * sin(y), 0}}};
}

static State start_taylor_green(const Conditions *conditions, Vector point) {
  const State flat = decaying_cells(conditions, point, 0);
  if (conditions->dimensions == 2) return flat;
  const double z = point.at[2];
  return (State){flat.pressure * (cos(2 * z) + 2) / 4, vector_scale(flat.velocity, cos(z))};
}

static void conclude_taylor_green(const TransientRun *run, Metrics *metrics) {
  if (run->domain.conditions.dimensions == 2) {
    metrics_add_error(metrics, run, decaying_cells, (Vector){{0}});
    return;
  }
  const Extremum loss = sampled_curve_highest(time_series_curve(&run->time_series, COLUMN_DISSIPATION)),
                 enstrophy = sampled_curve_highest(time_series_curve(&run->time_series, COLUMN_ENSTROPHY));
  metrics_add(metrics, "peak_dissipation", "Peak of -dE/dt", loss.value);
  metrics_add(metrics, "peak_dissipation_time", "Its time", loss.at);
  metrics_add(metrics, "peak_enstrophy", "Peak enstrophy", enstrophy.value);
  metrics_add(metrics, "peak_enstrophy_time", "Its time", enstrophy.at);
}

const Problem TAYLOR_GREEN = {"taylor-green",
                              "Taylor-Green vortex",
                              {.dimensions = 3,
                               .resolution = 129,
                               .reynolds = 1600,
                               .mach = 0.1,
                               .duration = 20,
                               .interval = 0.05,
                               .collision = COLLISION_BGK,
                               .equilibrium = EQUILIBRIUM_INCOMPRESSIBLE},
                              .stable_up_to = 40,
                              .span = 2 * M_PI,
                              .box = {1, 1},
                              .boundaries = BOUNDARIES_PERIODIC,
                              .start = start_taylor_green,
                              .conclude = conclude_taylor_green};

/* The radius of the fastest swirl, and that speed. At the faces of the box it has fallen to 3e-5 of it. */
#define VORTEX_RADIUS 0.1
#define VORTEX_SWIRL 0.2

/* A Gaussian vortex in a uniform stream, with no viscosity. The lattice's gas has p = rho c^2, so the balance
 * dp/dr = rho swirl^2 / r makes the logarithm of the density a Gaussian too. */
static State convected_vortex(const Conditions *conditions, Vector point, double time) {
  const double x = remainder(point.at[0] - 0.5 - time, 1) / VORTEX_RADIUS,
               y = (point.at[1] - 0.5) / VORTEX_RADIUS;
  const double turn = VORTEX_SWIRL * exp((1 - x * x - y * y) / 2),
               squared_mach = conditions->mach * conditions->mach;
  return (State){expm1(-squared_mach * turn * turn / 2) / squared_mach, {{1 - turn * y, turn * x, 0}}};
}

static State start_vortex(const Conditions *conditions, Vector point) {
  return convected_vortex(conditions, point, 0);
}

static void conclude_vortex(const TransientRun *run, Metrics *metrics) {
  metrics_add_error(metrics, run, convected_vortex, (Vector){{1, 0, 0}});
}

const Problem CONVECTED_VORTEX = {"vortex",
                                  "Convected vortex",
                                  {.dimensions = 2,
                                   .resolution = 128,
                                   .reynolds = 1e7,
                                   .mach = 0.05,
                                   .duration = 1,
                                   .interval = 0.05,
                                   .collision = COLLISION_BGK,
                                   .equilibrium = EQUILIBRIUM_COMPRESSIBLE},
                                  .stable_up_to = INFINITY,
                                  .planar = true,
                                  .span = 1,
                                  .box = {1, 1},
                                  .boundaries = BOUNDARIES_PERIODIC,
                                  .start = start_vortex,
                                  .conclude = conclude_vortex};
