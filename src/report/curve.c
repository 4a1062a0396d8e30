/* A sweep's curve, with its fit, the correlations and the rig's data. */
#include "src/report/sections.h"
#include "src/study/forchheimer.h"

/* A longer list of the rig's points is left to the charts and result.json. */
enum { RIG_ROW_LIMIT = 40 };

static const struct {
  const char *label, *path;
  Style style; /* for a line in the charts; rings for none */
  unsigned colour;
} LAWS[] = {{"Fit", KEY(fit), STYLE_LINE, BLUE},
            {"Creeping flow", KEY(creeping), STYLE_DOTTED, GREY},
            {"Ergun (1952)", KEY(correlations.ergun), STYLE_DASHED, GREEN},
            {"Inayat et al. (2016)", KEY(correlations.inayat), STYLE_CHAIN, PURPLE},
            {"Fit to the rig", KEY(rig_data.fit), STYLE_RINGS, RED}};

static DataRange velocities(const json_t *points, DataRange extent) {
  const json_t *point = NULL;
  FOR_ITEMS(point, points)
  if (text_is(point, KEY(stop_reason), "converged") || !member_at(point, KEY(stop_reason)))
    data_range_add(&extent, number_at(point, KEY(velocity_m_s)));
  return extent;
}

/* The gradient is divided by the velocity to the given power. */
static void add_laws(Chart *chart, const json_t *result, double power) {
  enum { SEGMENTS = 48 };
  const Fluid fluid = {"", number_at(result, KEY(fluid.viscosity_pa_s)),
                       number_at(result, KEY(fluid.density_kg_m3))};
  const DataRange solved = velocities(member_at(result, KEY(points)), DATA_RANGE_EMPTY),
                  all = velocities(member_at(result, KEY(rig_data.points)), solved);
  for (size_t i = 0; i < G_N_ELEMENTS(LAWS); i++) {
    const json_t *law = member_at(result, LAWS[i].path);
    const double k = number_at(law, KEY(permeability_m2)), beta = number_at(law, KEY(beta_per_m));
    if (isnan(k) || LAWS[i].style == STYLE_RINGS) continue;
    const bool is_fit = LAWS[i].style == STYLE_LINE;
    const double low = is_fit ? solved.least : all.least / 1.1, high = is_fit ? solved.most : all.most * 1.1;
    chart_series(chart, LAWS[i].label, LAWS[i].style, LAWS[i].colour)->is_guide = isnan(beta) && chart->y.log;
    for (int n = 0; n <= SEGMENTS; n++) {
      const double u = low * pow(high / low, (double)n / SEGMENTS),
                   gradient = forchheimer_gradient((Forchheimer){k, isnan(beta) ? 0 : beta}, &fluid, u);
      chart_add(chart, (Mark){u, gradient / pow(u, power), 0});
    }
  }
}

static void add_points(Chart *chart, const json_t *points, const char *key, double power, double scale) {
  const json_t *point = NULL;
  FOR_ITEMS(point, points) {
    const double u = number_at(point, KEY(velocity_m_s));
    if (is_answer(point))
      chart_add(chart, (Mark){u, scale * number_at(point, key) / pow(u, power),
                              number_at(point, KEY(relative_error))});
  }
}

/* What turns a drop across the rig's sample into one across the simulated length. */
static double rig_scale(const json_t *result) {
  return number_at(result, KEY(length_m)) / number_at(result, KEY(rig_data.length_m));
}

static void print_chart(Html *html, Chart chart, const json_t *result, const char *key, double power) {
  const bool is_gradient = strcmp(key, KEY(gradient_pa_m)) == 0;
  if (is_gradient) add_laws(&chart, result, power);
  if (member_at(result, KEY(rig_data))) {
    chart_series(&chart, "Rig", STYLE_SQUARES, RED);
    add_points(&chart, member_at(result, KEY(rig_data.points)), key, power,
               is_gradient ? 1 : rig_scale(result));
  }
  chart_series(&chart, "Simulated", STYLE_DOTS, INK);
  add_points(&chart, member_at(result, KEY(points)), key, power, 1);
  chart_print(html, &chart);
}

static void print_charts(Html *html, const json_t *result) {
  const Axis velocity = {"Superficial velocity U", "m/s", .prefixed = true, .from_zero = true};
  const DataRange range = velocities(member_at(result, KEY(rig_data.points)),
                                     velocities(member_at(result, KEY(points)), DATA_RANGE_EMPTY));
  Chart curve = {
      "Pressure gradient", velocity, {"Gradient", "Pa/m", .prefixed = true, .from_zero = true}, .wide = true};
  curve.x.log = curve.y.log = range.most >= 20 * range.least;
  html_figure_begin(html);
  print_chart(html, curve, result, KEY(gradient_pa_m), 0);
  html_figure_end(
      html,
      "The pressure gradient in the sample’s interior. Most error bars are smaller than their points.%s",
      member_at(result, KEY(correlations))
          ? " The correlations use only the connected porosity and the hydraulic diameter."
          : "");
  html_figure_begin(html);
  print_chart(html,
              (Chart){"Drop across the sample",
                      velocity,
                      {"Drop", "Pa", .prefixed = true, .from_zero = true},
                      .wide = false},
              result, KEY(pressure_drop_pa), 0);
  print_chart(html,
              (Chart){"Resistance",
                      velocity,
                      {"Gradient / U", "Pa·s/m²", .prefixed = true, .from_zero = true},
                      .wide = false},
              result, KEY(gradient_pa_m), 1);
  html_figure_end(
      html,
      "Left: the drop from face to face, over %s, with the losses on entry and exit.%s Right: here the law "
      "is a straight line, which starts at μ / k and has the slope β ρ.",
      QUANTITY(number_at(result, KEY(length_m)), "m"),
      fabs(rig_scale(result) - 1) > 1e-6 ? FORMAT(" The rig’s drops are scaled to that length from %s.",
                                                  QUANTITY(number_at(result, KEY(rig_data.length_m)), "m"))
                                         : "");
}

static void print_points(Html *html, const json_t *result) {
  const json_t *point = NULL;
  HTML_TABLE(html, "U (m/s)", "Flow (L/min)", "Re", "Drop (Pa)", "Gradient (Pa/m)", "Error bar",
             "Fit is off by", "State");
  FOR_ITEMS(point, member_at(result, KEY(points))) {
    const bool converged = text_is(point, KEY(stop_reason), "converged");
    const char *flow = json_is_true(member_at(point, KEY(steady))) ? "steady" : "unsteady";
    HTML_ROW(html, NUMBER(number_at(point, KEY(velocity_m_s))),
             NUMBER(6e4 * number_at(point, KEY(flow_rate_m3_s))), NUMBER(number_at(point, KEY(reynolds))),
             NUMBER(number_at(point, KEY(pressure_drop_pa))), NUMBER(number_at(point, KEY(gradient_pa_m))),
             PERCENT(number_at(point, KEY(relative_error)), 1),
             CHANGE(number_in(member_at(result, KEY(fit.residuals)), point_index)),
             converged ? flow : stop_words(point));
  }
  html_table_end(html);
  if (number_at(result, KEY(fluid_nodes)) > 0)
    html_print(
        html,
        "<p>U is the flow rate over the duct’s whole cross-section, %s m². The Reynolds number is on the "
        "pore velocity, U over the connected porosity of %s, and the hydraulic diameter, %s.</p>\n",
        NUMBER(number_at(result, KEY(area_m2))), PERCENT(number_at(result, KEY(connected_porosity)), 4),
        QUANTITY(number_at(result, KEY(hydraulic_diameter_m)), "m"));
}

static void print_laws(Html *html, const json_t *result) {
  HTML_TABLE(html, "Gradient = μ U / k + β ρ U²", "k (m²)", "β (1/m)", "k₂ = 1/β (m)", "cF = β √k");
  for (size_t i = 0; i < G_N_ELEMENTS(LAWS); i++) {
    const json_t *law = member_at(result, LAWS[i].path);
    const double k = number_at(law, KEY(permeability_m2)), beta = number_at(law, KEY(beta_per_m));
    if (isfinite(k))
      HTML_ROW(html, LAWS[i].label, NUMBER(k), NUMBER(beta), NUMBER(1 / beta), NUMBER(beta * sqrt(k)));
  }
  html_table_end(html);
  if (isfinite(number_at(result, KEY(fit.openfoam_d_per_m2))))
    html_print(html,
               "<p>For a porous zone in OpenFOAM, d = 1/k = <code>%.4g</code> 1/m² and f = 2β = "
               "<code>%.4g</code> 1/m.</p>\n",
               number_at(result, KEY(fit.openfoam_d_per_m2)), number_at(result, KEY(fit.openfoam_f_per_m)));
  if (member_at(result, KEY(correlations)) &&
      number_at(result, KEY(connected_porosity)) < INAYAT_LEAST_POROSITY)
    html_print(
        html,
        "<p>The correlation of Inayat et al. was made for foams that are more open than this sample.</p>\n");
}

void section_curve(Html *html, const Report *report) {
  const json_t *result = report->result;
  const DataRange solved = velocities(member_at(result, KEY(points)), DATA_RANGE_EMPTY);
  html_print(html, "<h2>Pressure-drop curve</h2>\n");
  if (solved.least <= solved.most) print_charts(html, result);
  print_points(html, result);
  if (solved.least <= solved.most) print_laws(html, result);
}

void section_rig_data(Html *html, const Report *report) {
  const json_t *rig = member_at(report->result, KEY(rig_data)), *points = member_at(rig, KEY(points)),
               *point = NULL;
  if (!rig) return;
  html_print(html,
             "<h2>Rig data</h2>\n<p>%zu points from the columns “%s” and “%s” of %s. The rig’s sample is "
             "taken to be %s long, with a cross-section of %s m².</p>\n",
             json_array_size(points), text_at(rig, KEY(flow_column)), text_at(rig, KEY(pressure_column)),
             text_at(rig, KEY(file)), QUANTITY(number_at(rig, KEY(length_m)), "m"),
             NUMBER(number_at(rig, KEY(area_m2))));
  if (json_array_size(points) > RIG_ROW_LIMIT) return;
  HTML_TABLE(html, "U (m/s)", "Drop (Pa)", "Gradient (Pa/m)", "Simulated fit is off by");
  FOR_ITEMS(point, points)
  HTML_ROW(html, NUMBER(number_at(point, KEY(velocity_m_s))), NUMBER(number_at(point, KEY(pressure_drop_pa))),
           NUMBER(number_at(point, KEY(gradient_pa_m))), CHANGE(number_at(point, KEY(fit_deviation))));
  html_table_end(html);
}
