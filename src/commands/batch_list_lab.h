/* The laboratory's permeability and porosity among the notes of a batch list. */
#pragma once

#include "src/commands/batch_list_columns.h"

/* Sets `lab_columns` and each entry's `lab`, in a list that has its columns. It says which columns it takes,
 * in which unit, and what it leaves out. Nothing in them stops a batch. */
void batch_list_read_lab(BatchList *list, Messages *messages);
