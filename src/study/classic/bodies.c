/* Bodies in a plane channel. */
#include "src/study/classic/metrics.h"
#include "src/study/probe.h"

/* Developed flow with a mean of 1 through the empty channel, with no pressure at the outlet. */
static State poiseuille(const Problem *problem, const Conditions *conditions, Vector point) {
  const double width = problem->box[1], y = point.at[1] / width;
  return (State){12 * (problem->box[0] - point.at[0]) / (conditions->reynolds * width * width),
                 {{6 * y * (1 - y), 0, 0}}};
}

static SampledCurve last_quarter(const TransientRun *run, Column column) {
  return sampled_curve_from(time_series_curve(&run->time_series, column),
                            0.75 * time_series_last(&run->time_series, COLUMN_TIME));
}

/* Means, since even a steady flow has sound ringing between the walls for long after the start. */
static void add_forces(const TransientRun *run, Metrics *metrics) {
  metrics_add(metrics, "drag", "Drag coefficient", sampled_curve_mean(last_quarter(run, COLUMN_DRAG)));
  metrics_add(metrics, "lift", "Lift coefficient", sampled_curve_mean(last_quarter(run, COLUMN_LIFT)));
}

/* Schaefer and Turek (1996), with the diameter as L. */
#define CYLINDER_CENTRE 2.0

/* The wake sheds if the lift still swings by this much in the last quarter of the run. */
#define SHEDDING_SWING 0.01

static double cylinder(const void *context, Vector point) {
  (void)context;
  return hypot(point.at[0] - CYLINDER_CENTRE, point.at[1] - CYLINDER_CENTRE) - 0.5;
}

static State start_cylinder(const Conditions *conditions, Vector point) {
  return poiseuille(&CYLINDER_IN_CHANNEL, conditions, point);
}

static double pressure_beside_centre(const TransientRun *run, double offset) {
  const Domain *domain = &run->domain;
  const double at[3] = {(CYLINDER_CENTRE + offset) * domain->length, CYLINDER_CENTRE * domain->length, 0.5};
  return probe_value(&domain->flow->lattice->host, domain->fluid->slab, run->values, at);
}

static void conclude_cylinder(const TransientRun *run, Metrics *metrics) {
  const SampledCurve drag = last_quarter(run, COLUMN_DRAG), lift = last_quarter(run, COLUMN_LIFT);
  const double highest = sampled_curve_highest(lift).value, lowest = sampled_curve_lowest(lift).value;
  add_forces(run, metrics);
  metrics_add(metrics, "pressure_difference", "Pressure difference",
              pressure_beside_centre(run, -0.5) - pressure_beside_centre(run, 0.5));
  if (!(highest - lowest > SHEDDING_SWING)) return;
  metrics_add(metrics, "strouhal", "Strouhal number", sampled_curve_frequency(lift));
  metrics_add(metrics, "drag_max", "Highest drag", sampled_curve_highest(drag).value);
  metrics_add(metrics, "drag_min", "Lowest drag", sampled_curve_lowest(drag).value);
  metrics_add(metrics, "lift_max", "Highest lift", highest);
  metrics_add(metrics, "lift_min", "Lowest lift", lowest);
}

const Problem CYLINDER_IN_CHANNEL = {"cylinder",
                                     "Cylinder in a channel",
                                     {.dimensions = 2,
                                      .resolution = 20,
                                      .reynolds = 100,
                                      .mach = 0.05,
                                      .duration = 120,
                                      .interval = 0.1,
                                      .collision = COLLISION_TRT,
                                      .equilibrium = EQUILIBRIUM_INCOMPRESSIBLE},
                                     .stable_up_to = 5,
                                     .planar = true,
                                     .span = 1,
                                     .box = {22, 4.1},
                                     .boundaries = BOUNDARIES_FED_CHANNEL,
                                     .body = cylinder,
                                     .curved = true,
                                     .start = start_cylinder,
                                     .conclude = conclude_cylinder};

/* A square a quarter as wide as the channel, off its axis so that no symmetry hides a mistake. */
static double square(const void *context, Vector point) {
  (void)context;
  return fmax(fabs(point.at[0] - 1), fabs(point.at[1] - 0.375)) - 0.125;
}

static State start_obstacle(const Conditions *conditions, Vector point) {
  return poiseuille(&OBSTACLE_IN_CHANNEL, conditions, point);
}

static void conclude_obstacle(const TransientRun *run, Metrics *metrics) {
  const double inflow = time_series_last(&run->time_series, COLUMN_INFLOW),
               outflow = time_series_last(&run->time_series, COLUMN_OUTFLOW);
  add_forces(run, metrics);
  metrics_add(metrics, "inflow", "Inflow", inflow);
  metrics_add(metrics, "outflow", "Outflow", outflow);
  metrics_add(metrics, "mass_imbalance", "Outflow / inflow - 1", outflow / inflow - 1);
}

const Problem OBSTACLE_IN_CHANNEL = {"obstacle",
                                     "Channel with an obstacle",
                                     {.dimensions = 2,
                                      .resolution = 48,
                                      .reynolds = 50,
                                      .mach = 0.1,
                                      .duration = 50,
                                      .interval = 0.5,
                                      .collision = COLLISION_TRT,
                                      .equilibrium = EQUILIBRIUM_INCOMPRESSIBLE},
                                     .stable_up_to = 5,
                                     .planar = true,
                                     .span = 1,
                                     .box = {4, 1},
                                     .boundaries = BOUNDARIES_OPEN_CHANNEL,
                                     .body = square,
                                     .start = start_obstacle,
                                     .conclude = conclude_obstacle};
