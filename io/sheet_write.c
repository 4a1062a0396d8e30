#include <csv.h>
#include <glib.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "io/sheet.h"

Status sheet_begin(SheetWriter *writer, const char *path, Error *err) {
  writer->in_row = false;
  return atomic_file_open(&writer->atomic, path, &writer->file, err);
}

Status sheet_finish(SheetWriter *writer, Error *err) {
  if (writer->in_row) sheet_end_row(writer);
  return atomic_file_close(&writer->atomic, writer->file, STATUS_OK, err);
}

static void begin_cell(SheetWriter *writer) {
  if (writer->in_row) fputc(',', writer->file);
  writer->in_row = true;
}

static bool is_formula(const char *text) {
  const char first = text[strspn(text, " \t\r\n")];
  if (!first || !strchr("=+-@", first)) return false;
  return strpbrk(text, " '") || (isnan(sheet_number_with(text, '.')) && isnan(sheet_number_with(text, ',')));
}

void sheet_put_text(SheetWriter *writer, const char *text) {
  begin_cell(writer);
  g_autofree char *guarded = is_formula(text) ? g_strconcat("'", text, NULL) : NULL;
  if (guarded) text = guarded;
  if (strpbrk(text, ",;\"\t\r\n ")) csv_fwrite(writer->file, text, strlen(text));
  else fputs(text, writer->file);
}

void sheet_put_number(SheetWriter *writer, double value) {
  begin_cell(writer);
  if (isfinite(value)) fprintf(writer->file, "%.10g", value);
}

void sheet_put_numbers(SheetWriter *writer, const double *values, int count) {
  for (int i = 0; i < count; i++) sheet_put_number(writer, values[i]);
}

void sheet_put_headings(SheetWriter *writer, const char *format, ...) {
  begin_cell(writer);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(writer->file, format, arguments);
  va_end(arguments);
}

void sheet_end_row(SheetWriter *writer) {
  fputc('\n', writer->file);
  writer->in_row = false;
}
