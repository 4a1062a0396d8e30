/* The files of a curve. Its rows and JSON are in curve.c. */
#include <inttypes.h>
#include <stdlib.h>

#include "io/staged.h"
#include "src/cli/curve.h"

FieldName curve_field_name(const Sweep *sweep, int index) {
  FieldName name;
  snprintf(name.text, sizeof name.text, "flow_%c_%02d.vti", "xyz"[sweep->rig.plan.faces.axis], index + 1);
  return name;
}

static void print_points(FILE *file, const Sweep *sweep, const Curve *curve) {
  fputs(
      "velocity_m_s,flow_rate_m3_s,reynolds,pressure_drop_pa,gradient_pa_m,relative_error,force_x_n,force_y_"
      "n,force_z_n,",
      file);
  for (int k = 0; k < sweep->options.probe_count; k++) fprintf(file, "probe_%d_pa,", k + 1);
  fputs("flow,collision,steps,stop_reason", file);
  for (int i = 0; i < curve->count; i++) {
    const Point *p = &curve->points[i];
    const double velocity = curve_velocity(sweep, curve, i);
    const double figures[] = {velocity,
                              velocity * sweep_area_m2(sweep),
                              curve_reynolds(sweep, velocity),
                              p->drop_pa,
                              p->gradient_pa_m,
                              p->outcome.error,
                              p->force_n[0],
                              p->force_n[1],
                              p->force_n[2]};
    const int fixed = sizeof figures / sizeof *figures;
    const bool solved = isfinite(p->drop_pa) && p->outcome.steps > 0;
    fputc('\n', file);
    for (int k = 0; k < fixed + sweep->options.probe_count; k++) {
      const double figure = k < fixed ? figures[k] : p->probes_pa[k - fixed];
      fprintf(file, isfinite(figure) ? "%.8g," : ",", figure);
    }
    fprintf(file, "%s,%s,%" PRId64 ",%s", !solved ? "" : (p->outcome.steady ? "steady" : "unsteady"),
            solved ? collision_name(p->scaling.regime.model.collision) : "", p->outcome.steps,
            stop_name(p->outcome.stop));
  }
}

static void print_law(FILE *file, const char *name, Forchheimer law) {
  const double k = law.permeability_m2, beta = law.beta_per_m,
               figures[] = {k, beta, beta * sqrt(k), 1 / k, 2 * beta};
  fprintf(file, "\n%s", name);
  for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
    fprintf(file, isfinite(figures[i]) ? ",%.8g" : ",", figures[i]);
}

static void print_laws(FILE *file, const Sweep *sweep, const Curve *curve) {
  double range_m_s[2];
  fputs("law,permeability_m2,beta_per_m,c_f,openfoam_d_per_m2,openfoam_f_per_m", file);
  print_law(file, "fit", curve_fit(sweep, curve, range_m_s));
  print_law(file, "creeping",
            (Forchheimer){stop_is_answer(sweep->creeping.stop) ? sweep->permeability_m2 : NAN, NAN});
  if (!sweep_is_porous(sweep)) return;
  const double porosity = sweep->rig.open_porosity, diameter_m = sweep->rig.diameter * sweep->sample->voxel_m;
  print_law(file, "ergun", forchheimer_ergun(porosity, diameter_m));
  print_law(file, "inayat", forchheimer_inayat(porosity, diameter_m));
}

/* ParaView steps through the points as if the velocity were time. */
static void print_index(FILE *file, const Sweep *sweep, const Curve *curve) {
  fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n", file);
  for (int i = 0; i < curve->count; i++)
    if (curve->has_field[i])
      fprintf(file, "    <DataSet timestep=\"%.8g\" file=\"%s\"/>\n", curve_velocity(sweep, curve, i),
              curve_field_name(sweep, i).text);
  fputs("  </Collection>\n</VTKFile>", file);
}

static Status save(const char *path, void (*print)(FILE *, const Sweep *, const Curve *), const Sweep *sweep,
                   const Curve *curve, Error *err) {
  char *text = NULL;
  size_t length = 0;
  FILE *file = open_memstream(&text, &length);
  if (!file) return error_memory(err, "the result");
  print(file, sweep, curve);
  const bool failed = ferror(file);
  const Status status =
      fclose(file) != 0 || failed ? error_memory(err, "the result") : staged_write_text(path, text, err);
  free(text);
  return status;
}

Status curve_save(const Settings *settings, const Sweep *sweep, const Curve *curve, Error *err) {
  TRY(save(out_path(settings, "points.csv").text, print_points, sweep, curve, err));
  TRY(save(out_path(settings, "fit.csv").text, print_laws, sweep, curve, err));
  return save(out_path(settings, "flow_%c.pvd", "xyz"[sweep->rig.plan.faces.axis]).text, print_index, sweep,
              curve, err);
}
