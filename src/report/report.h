/* report.html: one page that needs no other file, built from a result's JSON and data for its plots. */
#pragma once

#include "src/report/plot_data.h"

/* Whether this command's result has a report. */
bool report_exists(const char *command);

/* Writes report.html into `folder`. */
Status report_write(const Report *report, const char *folder, Error *err);
