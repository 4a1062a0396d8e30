/* What a job gathers for report.html, and its writing. Without --out, each of these does nothing. */
#pragma once

#include "src/job/job.h"

/* Starts to record the solves, and adds the input's checksum to the result. */
Status report_begin(Job *job, Error *err);

/* Keeps slices of the flow along one axis, or of the sample alone if the result has no field. Collective. */
Status report_add_axis(Job *job, const Sample *sample, Faces faces, const Permeability *result, Error *err);

/* The same for a sweep's warm start, as the point of this number from 1; 0 for the duct alone. */
Status report_add_point(Job *job, const Sweep *sweep, int number, Error *err);

/* After summary_finish. */
Status report_save(Job *job, Error *err);
