/* The points of a pressure-drop study, as the user sees them: rows, JSON, CSV and an index for ParaView. */
#ifndef PERMEA_CLI_CURVE_H
#define PERMEA_CLI_CURVE_H

#include "src/cli/command.h"

/* In the order that the user gave. */
typedef struct {
  int count;
  double values[LIST_LIMIT]; /* what is held: a velocity in m/s or, at an inlet of fixed pressure, a drop in
                                Pa */
  Point points[LIST_LIMIT];
  json_t *profiles[LIST_LIMIT]; /* NULL where a point has none */
  bool has_field[LIST_LIMIT];
  /* A point after which the collision changes is solved both ways. Other repeats have taken no steps. */
  Point repeats[LIST_LIMIT];
} Curve;

/* The name of a point's field, in the --out folder. */
typedef struct {
  char text[32];
} FieldName;
FieldName curve_field_name(const Sweep *sweep, int index);

void describe_rig(Report *report, const Sweep *sweep);
void describe_curve(Report *report, const Sweep *sweep, const Curve *curve);

/* Writes points.csv and flow_<axis>.pvd, with the points so far. */
Status curve_save(const Settings *settings, const Sweep *sweep, const Curve *curve, Error *err);

#endif
