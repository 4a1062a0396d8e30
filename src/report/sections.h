/* The sections of the report. report.c lists those of each command. One whose keys the result lacks prints
 * nothing. */
#pragma once

#include "base/axes.h"
#include "base/interval.h"
#include "src/report/chart.h"
#include "src/report/plot_data.h"

typedef void Section(Html *html, const Report *report);

Section section_permeability, section_tensor;                            /* permeability.c */
Section section_sweep, section_curve, section_rig_data;                  /* sweep.c, curve.c */
Section section_slices;                                                  /* slices.c */
Section section_profiles, section_convergence, section_travel_times;     /* flow.c */
Section section_size_study, section_threshold_study, section_pore_sizes; /* studies.c */
Section section_batch;                                                   /* batch.c */
Section section_methods;                                                 /* methods.c */

/* Lines of the standing that any command has, from the result's warnings on. Ends the list. */
void standing_end(Html *html, const Report *report);

/* An axis's k and its interval, in a unit of so many m2, rounded to the digits that they earn. */
Interval rounded_permeability(const json_t *flow, double unit_m2);

/* Such as "290 to 380 mD". It is empty if there is no interval. */
Text format_interval(const json_t *flow, const char *unit);

/* Whether it reaches more than a quarter beyond k, or has no bound. */
bool interval_is_wide(const json_t *flow);

/* The command line that repeats the run. */
void print_command(Html *html, const Report *report);

/* Whether the message has this level, and no section of the report puts it in its own way. */
bool needs_telling(const json_t *message, MessageLevel level);

/* NULL for an axis that was not solved. */
static inline const json_t *axis_result(const json_t *result, int axis) {
  return json_object_get(json_object_get(result, KEY(axes)), axis_name(axis));
}

/* Runs over the axes whose result has a member at `path`; `item` is that member. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `axis` is declared */
#define FOR_AXES(axis, item, result, path) \
  for (int axis = 0; (axis) < 3; (axis)++) \
    for (const json_t *(item) = member_at(axis_result((result), (axis)), (path)); (item); (item) = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool any_axis_has(const json_t *result, const char *path) {
  FOR_AXES(axis, item, result, path) return true;
  return false;
}

/* "Along x: " if there are several axes, and otherwise nothing. */
static inline Text axis_lead(const json_t *result, int axis) {
  return json_object_size(json_object_get(result, KEY(axes))) > 1 ? format_text("Along %s: ", axis_name(axis))
                                                                  : (Text){""};
}

static inline bool is_sweep(const Report *report) {
  return json_object_get(report->result, KEY(points)) != NULL;
}

/* A colour for each of a sweep's points, from dark to light as the velocity rises. */
unsigned point_colour(const json_t *points, size_t index);
