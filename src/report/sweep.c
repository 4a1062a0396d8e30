/* The answer of a pressure-drop sweep, and how far it can be trusted. */
#include "base/units.h"
#include "src/report/picture.h"
#include "src/report/sections.h"

/* Past these shares, a finding calls for caution. */
#define RESIDUAL_LIMIT 0.05
#define RIG_GAP_LIMIT 0.2

unsigned point_colour(const json_t *points, size_t index) {
  const double velocity = number_at(json_array_get(points, index), KEY(velocity_m_s));
  const json_t *point = NULL;
  double slower = 0;
  FOR_ITEMS(point, points) slower += number_at(point, KEY(velocity_m_s)) < velocity;
  return palette_colour(PALETTE_PRESSURE, 0.8 * slower / fmax((double)json_array_size(points) - 1, 1));
}

typedef struct {
  int count, answered, converged, unsteady;
  double worst_error;
  const json_t *fastest; /* of those that converged */
} Tally;

static Tally tally_points(const json_t *result) {
  Tally tally = {.worst_error = NAN};
  const json_t *point = NULL;
  FOR_ITEMS(point, member_at(result, KEY(points))) {
    tally.count++;
    tally.answered += is_answer(point);
    if (!text_is(point, KEY(stop_reason), "converged")) continue;
    tally.converged++;
    tally.unsteady += json_is_false(member_at(point, KEY(steady)));
    tally.worst_error = fmax(tally.worst_error, number_at(point, KEY(relative_error)));
    if (!(number_at(point, KEY(velocity_m_s)) < number_at(tally.fastest, KEY(velocity_m_s))))
      tally.fastest = point;
  }
  return tally;
}

static void print_headlines(Html *html, const Report *report) {
  const json_t *result = report->result, *fastest = tally_points(result).fastest;
  const double k = number_at(result, KEY(fit.permeability_m2)),
               creeping = number_at(result, KEY(creeping.permeability_m2));
  if (fastest)
    html_headline(html, FORMAT("Drop at %s", QUANTITY(number_at(fastest, KEY(velocity_m_s)), "m/s")),
                  NUMBER(number_at(fastest, KEY(pressure_drop_pa))), "Pa",
                  FORMAT("%s Pa/m inside", NUMBER(number_at(fastest, KEY(gradient_pa_m)))));
  if (isfinite(k)) {
    html_headline(html, "Fitted permeability k", NUMBER(k), "m²", FORMAT("%s mD", NUMBER(k / MILLIDARCY_M2)));
    html_headline(html, "Inertial coefficient β", NUMBER(number_at(result, KEY(fit.beta_per_m))), "1/m",
                  FORMAT("cF = %s", NUMBER(number_at(result, KEY(fit.c_f)))));
  }
  html_headline(html, "Permeability in creeping flow", NUMBER(creeping), "m²",
                FORMAT("%s mD", NUMBER(creeping / MILLIDARCY_M2)));
}

static void judge_solver(Html *html, const json_t *result, const Tally *tally) {
  if (text_is(result, KEY(creeping.stop_reason), "no_flow_path")) {
    html_finding(html, GRADE_GOOD, "Solver",
                 "No path of pores crosses the sample, so nothing flows at this resolution. Pores connect "
                 "only through voxel faces.");
    return;
  }
  html_finding(html, tally->converged == tally->count ? GRADE_GOOD : GRADE_BAD, "Solver",
               "%d of %d point%s converged", tally->converged, tally->count, tally->count > 1 ? "s" : "");
  if (tally->converged > 0) html_print(html, ", to within %s on this grid", PERCENT(tally->worst_error, 1));
  if (tally->unsteady > 0)
    html_print(html, ". At %d the flow is unsteady, and the figures are means over time", tally->unsteady);
  html_print(html, ".");
}

static void judge_fit(Html *html, const json_t *result, int points) {
  const json_t *fit = member_at(result, KEY(fit)), *range = member_at(fit, KEY(velocity_range_m_s)),
               *residual = NULL;
  double worst = 0;
  FOR_ITEMS(residual, member_at(fit, KEY(residuals))) worst = fmax(worst, fabs(json_number_value(residual)));
  if (isnan(number_at(fit, KEY(permeability_m2))))
    html_finding(html, GRADE_OPEN, "Fit", "None: it needs converged points at two velocities.");
  else if (points == 2)
    html_finding(html, GRADE_CAUTION, "Fit",
                 "Gradient = μ U / k + β ρ U² passes through any two points. A third would test it.");
  else if (number_at(fit, KEY(beta_per_m)) <= 0 || number_at(fit, KEY(permeability_m2)) <= 0)
    html_finding(html, GRADE_CAUTION, "Fit", "These points do not settle both coefficients.");
  else {
    start_check(html, worst > RESIDUAL_LIMIT ? GRADE_CAUTION : GRADE_GOOD, warning_doubts_answer(result),
                "Fit");
    html_print(
        html,
        "Gradient = μ U / k + β ρ U² holds from %s to %s, where it misses no point by more than %s. For "
        "slower flow, use the permeability in creeping flow.",
        QUANTITY(number_in(range, 0), "m/s"), QUANTITY(number_in(range, 1), "m/s"),
        PERCENT(fmax(worst, 1e-4), 2));
  }
}

static void judge_grid(Html *html, const json_t *result) {
  const json_t *change = NULL;
  Grade grade = GRADE_OPEN;
  FOR_ITEMS(change, member_at(result, KEY(collision_changes)))
  if (fabs(number_at(change, KEY(relative_jump))) > RESIDUAL_LIMIT) grade = GRADE_CAUTION;
  html_finding(
      html, grade, "Grid",
      "The hydraulic diameter is %s voxels. The error bars leave out the grid’s error, which grows with the "
      "Reynolds number; check a curve that matters on a finer grid.",
      format_number(number_at(result, KEY(hydraulic_diameter_m)) / number_at(result, KEY(voxel_size_m)), 3)
          .text);
  FOR_ITEMS(change, member_at(result, KEY(collision_changes)))
  html_print(html, " Above %s the collision changes, which alone moves the gradient by %s.",
             QUANTITY(number_at(change, KEY(velocity_m_s)), "m/s"),
             CHANGE(number_at(change, KEY(relative_jump))));
}

static void judge_rig(Html *html, const json_t *result) {
  DataRange gaps = DATA_RANGE_EMPTY;
  const json_t *point = NULL;
  FOR_ITEMS(point, member_at(result, KEY(rig_data.points)))
  data_range_add(&gaps, number_at(point, KEY(fit_deviation)));
  if (gaps.least <= gaps.most) {
    start_check(html, fmax(-gaps.least, gaps.most) > RIG_GAP_LIMIT ? GRADE_CAUTION : GRADE_GOOD,
                warning_doubts_answer(result), "Rig");
    html_print(html, "Within its range, the fit differs from the rig’s data by %s to %s. ",
               CHANGE(gaps.least), CHANGE(gaps.most));
  } else
    html_finding(
        html, GRADE_OPEN, "Rig", "%s",
        member_at(result, KEY(rig_data)) ? "None of the rig’s points lies within the range of a fit. " : "");
  html_print(
      html,
      "Once the grid is allowed for, a gap to a measured curve is mostly not numerics. Look first at the "
      "seal between sample and wall, "
      "the places of the taps, the sample’s thickness, and how well the geometry matches the specimen.");
}

static void judge_sweep(Html *html, const Report *report) {
  const json_t *result = report->result;
  const Tally tally = tally_points(result);
  judge_solver(html, result, &tally);
  if (tally.converged == 0) return;
  judge_fit(html, result, tally.converged);
  judge_grid(html, result);
  judge_rig(html, result);
}

void section_sweep(Html *html, const Report *report) {
  const Tally tally = tally_points(report->result);
  if (tally.answered < tally.count)
    html_print(html,
               "<p class=\"alarm\">%d of %d points have no converged answer. The curve and the fit leave "
               "them out.</p>\n",
               tally.count - tally.answered, tally.count);
  print_standing(html, report, print_headlines, NULL, judge_sweep);
}
