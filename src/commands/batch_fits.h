/* What the samples of a batch say together: trends with porosity, and their agreement with a laboratory. */
#pragma once

#include "src/commands/batch_list_columns.h"
#include "src/job/summary.h"

/* Adds `fits` and `laboratory` where they apply, with their rows. */
void batch_fits_describe(Summary *summary, const BatchList *list, const json_t *records);
