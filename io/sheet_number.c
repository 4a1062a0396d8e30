#include "io/sheet_number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define MINUS_SIGN "\u2212"

/* The bytes of a mark that sets thousands apart, or 0. */
static size_t group_mark_length(const char *text, char decimal_mark) {
  const char *const marks[] = {decimal_mark == '.' ? "," : ".", " ", "\u202f", "'", "\u2019"};
  for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
    if (strncmp(text, marks[i], strlen(marks[i])) == 0) return strlen(marks[i]);
  return 0;
}

double sheet_number_with(const char *text, char decimal_mark) {
  char plain[64] = "", *end = plain;
  if (strlen(text) >= sizeof plain) return NAN;
  if (strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN)) == 0) *end++ = '-', text += strlen(MINUS_SIGN);
  else if (*text == '-' || *text == '+') *end++ = *text++;
  const size_t leading = strspn(text, DIGITS);
  const bool may_group = leading >= 1 && leading <= 3 && *text != '0';
  end = mempcpy(end, text, leading);
  text += leading;
  for (size_t mark = 0;
       may_group && (mark = group_mark_length(text, decimal_mark)) && strspn(text + mark, DIGITS) == 3;
       text += mark + 3)
    end = mempcpy(end, text + mark, 3);
  if (*text == decimal_mark) *end++ = '.', text++;
  else if (*text && strlen(plain) > leading + 1) return NAN; /* 1.234e5 has no thousands */
  if (text[strspn(text, DIGITS "eE+-")] != '\0') return NAN;
  memcpy(end, text, strlen(text));
  const double value = strtod(plain, &end);
  return end > plain && *end == '\0' && isfinite(value) ? value : NAN;
}

static char only_mark(unsigned marks) {
  static const char MARKS[] = {[MARK_POINT] = '.', [MARK_COMMA] = ',', [MARK_POINT | MARK_COMMA] = '\0'};
  return MARKS[marks];
}

Status sheet_find_decimal_marks(Sheet *sheet, Error *err) {
  if (!(sheet->column_marks = calloc((size_t)sheet->rows->count, 1))) return error_memory(err, "a table");
  unsigned all = 0;
  for (const SheetRow *row = sheet->rows + 1; row < sheet->rows + sheet->count; row++) {
    if (sheet_is_comment(row)) continue;
    for (int k = 0; k < row->count; k++) {
      const bool with_point = !isnan(sheet_number_with(row->cells[k], '.')),
                 with_comma = !isnan(sheet_number_with(row->cells[k], ','));
      if (with_point != with_comma) all |= sheet->column_marks[k] |= with_point ? MARK_POINT : MARK_COMMA;
    }
  }
  sheet->decimal_mark = only_mark(all);
  return STATUS_OK;
}

Status sheet_number(const Sheet *sheet, const SheetRow *row, int column, double *value, Error *err) {
  const char *cell = sheet_cell(row, column), *heading = sheet_cell(sheet->rows, column);
  const double with_point = sheet_number_with(cell, '.'), with_comma = sheet_number_with(cell, ',');
  if (isnan(with_point) && isnan(with_comma))
    return error_set(err, STATUS_INPUT, "%s, line %d: '%.60s' under '%.60s' is not a number; correct it",
                     sheet->path, row->line, cell, heading);
  const unsigned own = sheet->column_marks[column];
  char mark = sheet->decimal_mark;
  if (own) mark = only_mark(own);
  *value = isnan(with_point) || (mark == ',' && !isnan(with_comma)) ? with_comma : with_point;
  /* Those who write decimal commas do not also put commas between their cells. */
  const bool settled = mark || (!own && sheet->separator == ',' && !strchr(cell, ','));
  if (settled || isnan(with_point) || isnan(with_comma) || with_point == with_comma) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s, line %d: '%s' under '%.60s' may mean %g or %g; save the numbers without thousands "
                   "separators, and with more or fewer than three decimals",
                   sheet->path, row->line, cell, heading, with_point, with_comma);
}

bool sheet_is_comment(const SheetRow *row) {
  const char *cell = row->cells[0];
  if (cell[0] != '#' || isdigit((unsigned char)cell[1]) || strcmp(cell, "#N/A") == 0) return false;
  const bool is_label = !strpbrk(cell + 1, " #") && strpbrk(cell, "0123456789");
  if (row->count > 1 && (row->quoted || is_label)) return false;
  const char *rest = cell + strspn(cell, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
  return strcmp(rest, "!") != 0 && strcmp(rest, "?") != 0;
}
