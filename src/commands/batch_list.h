/* The list of a batch: a table with a row for each sample, or one input on each line. */
#ifndef PERMEA_COMMANDS_BATCH_LIST_H
#define PERMEA_COMMANDS_BATCH_LIST_H

#include "io/sheet.h"
#include "src/options/options.h"

enum { BATCH_SAMPLE_LIMIT = 10000, BATCH_COLUMN_LIMIT = 256, BATCH_NAME_LENGTH = 128 };

typedef struct {
  const Option *option; /* NULL for the input, the name and notes */
  char unit[16];        /* from the heading, for cells that have none */
  unsigned marks;       /* the MARK_ flags of its cells, with or without a unit */
  char *note_heading;   /* unlike any other; NULL for the input, the name, and a column with nothing in it */
} BatchColumn;

typedef struct {
  const SheetRow *row;
  char name[BATCH_NAME_LENGTH]; /* of its folder: safe, and unlike any other */
} BatchEntry;

typedef struct {
  Sheet sheet;
  int input_column, name_column; /* the second is -1 if there is none */
  int column_count;              /* 0 for a list with no headings */
  BatchColumn columns[BATCH_COLUMN_LIMIT];
  BatchEntry *entries;
  int count; /* at least 1 */
} BatchList;

/* Headings name options of these groups. The caller calls batch_list_release, after a failure too. */
Status batch_list_read(const char *path, unsigned groups, BatchList *list, Messages *messages, Error *err);
void batch_list_release(BatchList *list);

/* What the user calls the sample; or, if the list does not say, the name of its folder. */
const char *batch_list_label(const BatchList *list, int index);

/* Whether the cell gives an option: its column names one that suits the row's input, and it is not empty. */
bool batch_list_sets(const BatchList *list, const SheetRow *row, int column);

/* Sets the input and the options of one sample, over those that `settings` has for all. */
Status batch_list_apply(const BatchList *list, int index, Settings *settings, Messages *messages, Error *err);

#endif
