/* Tables in CSV files: read as spreadsheets save them, and written so that spreadsheets open them safely. */
#ifndef PERMEA_IO_SHEET_H
#define PERMEA_IO_SHEET_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "io/staged.h"

enum { SHEET_BYTE_LIMIT = 4 << 20 };

typedef struct {
  int line; /* on which it ends, from 1 */
  int count;
  char **cells; /* without quotes or surrounding spaces; empty ones at the row's end are left out */
} SheetRow;

typedef struct {
  const char *path; /* borrowed */
  SheetRow *rows;   /* the headings, and then the rows below them that are not empty */
  int64_t count;
  char separator;
  char decimal_mark; /* as the numbers show it; 0 if they do not, or disagree */
} Sheet;

/* Takes commas, semicolons or tabs, any line ends, and title rows: the table starts at the first row that
 * `is_heading` accepts. `wanted` completes "has no row of headings with ...". Refuses a row with more cells
 * than there are headings. The caller calls sheet_release, after a failure too. */
Status sheet_read(const char *path, bool (*is_heading)(const SheetRow *), const char *wanted, Sheet *sheet,
                  Error *err);
void sheet_release(Sheet *sheet);

static inline const char *sheet_cell(const SheetRow *row, int column) {
  return column >= 0 && column < row->count ? row->cells[column] : "";
}

/* It starts with #, but not as the label #7 does, or a spreadsheet's #N/A or #DIV/0!. */
bool sheet_is_comment(const SheetRow *row);

/* A finite number, with a decimal point or comma and perhaps with its thousands set apart. Refuses one such
 * as 1,234 unless the sheet's other numbers show what it means. The message names the file and the line. */
Status sheet_number(const Sheet *sheet, const SheetRow *row, int column, double *value, Error *err);

/* Writes cell after cell, with commas and decimal points. Failures show in sheet_finish. */
typedef struct {
  Staged staged;
  FILE *file;
  bool in_row;
} SheetWriter;

/* On success the caller must call sheet_finish, which puts the whole file in place or none. */
Status sheet_begin(SheetWriter *writer, const char *path, Error *err);
Status sheet_finish(SheetWriter *writer, Error *err);

/* A text as long as a path and a message at most. One that a spreadsheet would take for a formula gets an
 * apostrophe in front. */
void sheet_put_text(SheetWriter *writer, const char *text);
/* To ten digits. The cell of a number that is not finite is empty. */
void sheet_put_number(SheetWriter *writer, double value);
void sheet_put_numbers(SheetWriter *writer, const double *values, int count);
/* Several cells at once, as in "step,time_s". They are written as they are, so they are not for users' text.
 */
void sheet_put_headings(SheetWriter *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sheet_end_row(SheetWriter *writer);

#endif
