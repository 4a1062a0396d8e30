/* Finds the columns of a rig's table: as the user names them, or by their headings where those leave no
 * doubt. */
#pragma once

#include "io/sheet.h"
#include "src/commands/rig_headings.h"
#include "src/options/settings.h"

typedef struct {
  int index;
  Heading heading;
  bool is_guess; /* only its unit speaks for it */
} RigColumn;

Status rig_check_column_options(const RigDataOptions *options, Error *err);

/* Whether the row has a column for the flow and one for the pressure. The context is the RigDataOptions. */
bool rig_is_heading(const SheetRow *row, const void *options);

/* What that test looks for, as sheet_read words it. For g_free. */
char *rig_wanted_headings(const RigDataOptions *options);

/* Those of the flow and of the pressure. */
Status rig_find_columns(const Sheet *sheet, const RigDataOptions *options, RigColumn columns[2], Error *err);
