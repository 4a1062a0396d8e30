/* What sheet_read needs from the reading of numbers. */
#pragma once

#include "io/sheet.h"

/* Sets column_marks and decimal_mark, from the cells that can be read in one way only. */
Status sheet_find_decimal_marks(Sheet *sheet, Error *err);
