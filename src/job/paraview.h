/* The files for ParaView: each flow's field and streamlines, the solid, and the script that shows them.
 * The functions that write are collective. */
#pragma once

#include "src/job/job.h"
#include "src/output/travel_times.h"

typedef struct {
  char text[40];
} FileName;

/* What was written of one flow. A name is empty if its file was not. */
typedef struct {
  FileName field, lines;
  TravelTimes travel_times;
} FlowFiles;

/* Writes flow_<axis> and streamlines_<axis>. For a sweep's point, numbered from 1, both names end in that
 * number, and the lines also replace those under the plain name. */
Status paraview_write_flow(Job *job, const Field *field, int point, FlowFiles *files, Error *err);

/* These write flow_<axis> alone, and streamlines_<axis> alone. */
Status paraview_write_field(Job *job, const Field *field, Error *err);
Status paraview_write_lines(Job *job, const Field *field, Error *err);

/* The flow's JSON, which goes into `object`, and its rows. */
void paraview_put_flow(Summary *summary, json_t *object, const FlowFiles *files);
void paraview_describe_flow(Job *job, const FlowFiles *files);

/* One row of the lines' figures, if there are any. */
void paraview_describe_lines(Summary *summary, const char *label, const FlowFiles *files);

/* Writes solid.vtp, and view.py for the flows that the summary holds. `duct` is as for solid_write. */
Status paraview_write_scene(Job *job, const Sample *sample, const Mask *duct, Error *err);
