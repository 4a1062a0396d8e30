/* What each column of a batch list is: an option of the samples, or a note on them. */
#ifndef PERMEA_COMMANDS_BATCH_LIST_COLUMNS_H
#define PERMEA_COMMANDS_BATCH_LIST_COLUMNS_H

#include "src/commands/batch_list.h"

/* Fills in the columns of a list that has its entries. */
Status batch_list_read_columns(BatchList *list, unsigned groups, Messages *messages, Error *err);

/* The cell as its column's option takes it: with a decimal point, and with the unit of its heading. */
Status batch_list_value(const BatchList *list, const SheetRow *row, int column, char text[PATH_MAX],
                        Error *err);

#endif
