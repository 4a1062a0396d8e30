#include "src/commands/batch_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "io/paths.h"
#include "src/options/rivals.h"
#include "src/options/values.h"

/* In order of preference. */
static const char *const INPUT_HEADINGS[] = {"input", "path",     "file-path", "input-file",
                                             "file",  "filename", "file-name", "scan",
                                             "image", "folder",   "sample",    NULL};
static const char *const NAME_HEADINGS[] = {"name", "sample-name", "sample-id", "sample",
                                            "id",   "label",       "plug",      NULL};

static int find_column(const SheetRow *row, const char *const *headings, int taken) {
  for (; *headings; headings++)
    for (int column = 0; column < row->count; column++)
      if (column != taken && strcmp(option_key(row->cells[column]).text, *headings) == 0) return column;
  return -1;
}

static bool is_heading(const SheetRow *row) {
  return find_column(row, INPUT_HEADINGS, -1) >= 0;
}

static bool is_entry(const SheetRow *row) {
  return !sheet_is_comment(row);
}

/* A list with no headings is read as a table whose first row is a sample too. */
static Status read_sheet(const char *path, BatchList *list, Error *err) {
  static const char WANTED[] = "'input' among them; add one, such as name,input,voxel-size,threshold";
  const Status status = sheet_read(path, is_heading, WANTED, &list->sheet, err);
  if (status == STATUS_OK) list->column_count = list->sheet.rows[0].count;
  if (status != STATUS_INPUT || list->sheet.count > 0) return status;
  Error other;
  const Status plain = sheet_read(path, is_entry, WANTED, &list->sheet, &other);
  if (plain == STATUS_MACHINE) return error_set(err, plain, "%s", other.message);
  return plain == STATUS_OK && list->sheet.rows[0].count == 1 ? STATUS_OK : status;
}

static bool is_unit(const char *name) {
  double factor = 0;
  for (unsigned dimension = DIMENSION_LENGTH; dimension <= DIMENSION_TEMPERATURE; dimension++)
    if (unit_lookup(name, (Dimension)dimension, &factor)) return true;
  return false;
}

/* An option's name, perhaps with a unit: "Voxel size (um)", "voxel size / um", "voxel_size_um". */
static BatchColumn read_heading(const char *heading, unsigned groups) {
  BatchColumn column = {option_find(option_key(heading).text, groups), ""};
  for (const char *cut = heading; !column.option && (cut = strpbrk(cut, "([/,_- ")); cut++) {
    char name[64];
    const char *unit = cut + strspn(cut, "([/,_- ");
    snprintf(name, sizeof name, "%.*s", (int)(cut - heading), heading);
    snprintf(column.unit, sizeof column.unit, "%.*s", (int)strcspn(unit, ")]"), unit);
    if (!is_unit(column.unit)) /* a heading in capitals */
      for (char *c = column.unit; *c; c++) *c = (char)tolower((unsigned char)*c);
    if (!is_unit(column.unit)) *column.unit = '\0';
    if (*column.unit || strchr("([", unit[-1])) column.option = option_find(option_key(name).text, groups);
    if (cut - heading >= (int)sizeof name) break;
  }
  if (column.option && column.option->parse == parse_path) column.option = NULL;
  return column;
}

/* A laboratory's table has columns of these names that mean something else. */
static bool is_doubtful(const Option *option) {
  return option && (option->parse == parse_depth || option->parse == parse_core ||
                    option->dimension == DIMENSION_DENSITY);
}

static Status read_headings(BatchList *list, unsigned groups, Messages *messages, Error *err) {
  const SheetRow *row = list->sheet.rows;
  if (row->count > BATCH_COLUMN_LIMIT)
    return error_set(err, STATUS_INPUT, "%s has over %d columns; remove some", list->sheet.path,
                     BATCH_COLUMN_LIMIT);
  list->input_column = find_column(row, INPUT_HEADINGS, -1);
  list->name_column = find_column(row, NAME_HEADINGS, list->input_column);
  for (int i = 0; i < row->count; i++) {
    if (i == list->input_column || i == list->name_column || !*row->cells[i]) continue;
    list->columns[i] = read_heading(row->cells[i], groups);
    if (!list->columns[i].option) messages_add(messages, MESSAGE_COLUMN_AS_NOTE, row->cells[i]);
    for (int other = 0; other < i && list->columns[i].option; other++)
      if (list->columns[other].option == list->columns[i].option)
        return error_set(err, STATUS_INPUT, "%s has two columns for --%s; keep one", list->sheet.path,
                         list->columns[i].option->name);
    if (is_doubtful(list->columns[i].option))
      messages_add(messages, MESSAGE_COLUMN_AS_OPTION, row->cells[i], list->columns[i].option->name,
                   list->columns[i].option->name);
  }
  return STATUS_OK;
}

/* The row's name, or else its file's without the folder and the extension. */
static void choose_name(const BatchList *list, BatchEntry *entry) {
  const char *name = sheet_cell(entry->row, list->name_column);
  size_t length = strlen(name);
  if (length == 0) {
    const char *input = sheet_cell(entry->row, list->input_column), *end = input + strlen(input);
    while (end > input && strchr("/\\", end[-1])) end--;
    for (name = end; name > input && !strchr("/\\:", name[-1]);) name--;
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    length = (size_t)((dot && isalpha((unsigned char)dot[1]) ? dot : end) - name);
  }
  if (length == 0) name = "sample", length = strlen(name);
  snprintf(entry->name, BATCH_NAME_LENGTH - 16, "%.*s", (int)length, name);
  for (char *c = entry->name; *c; c++)
    if (strchr("/\\", *c) || iscntrl((unsigned char)*c) || (*c == '.' && c == entry->name)) *c = '_';
}

/* Capitals do not count, since on some file systems they do not tell folders apart. */
static bool is_taken(const BatchList *list, const char *name) {
  for (int i = 0; i < list->count; i++)
    if (strcasecmp(list->entries[i].name, name) == 0) return true;
  return false;
}

static void add_entry(BatchList *list, const SheetRow *row) {
  BatchEntry *entry = &list->entries[list->count];
  entry->row = row;
  choose_name(list, entry);
  const size_t length = strlen(entry->name);
  int number = 1;
  for (int i = 0; i < list->count; i++) { /* the highest number in use after this name */
    const char *other = list->entries[i].name;
    if (strncasecmp(other, entry->name, length) != 0 || other[length] != '~') continue;
    const long used = strtol(other + length + 1, NULL, 10);
    if (used > number && used <= BATCH_SAMPLE_LIMIT) number = (int)used;
  }
  while (is_taken(list, entry->name)) snprintf(entry->name + length, 16, "~%d", ++number);
  list->count++;
}

/* As where two lists were joined. */
static bool repeats_headings(const BatchList *list, const SheetRow *row) {
  bool same = row->count == list->column_count;
  for (int i = 0; same && i < row->count; i++) same = strcmp(row->cells[i], list->sheet.rows->cells[i]) == 0;
  return same;
}

Status batch_list_read(const char *path, unsigned groups, BatchList *list, Messages *messages, Error *err) {
  *list = (BatchList){.name_column = -1};
  TRY(read_sheet(path, list, err));
  const Sheet *sheet = &list->sheet;
  const SheetRow *first = sheet->rows + (list->column_count > 0), *end = sheet->rows + sheet->count;
  if (list->column_count > 0) TRY(read_headings(list, groups, messages, err));
  if (end - first > BATCH_SAMPLE_LIMIT)
    return error_set(err, STATUS_INPUT, "%s lists over %d samples; split it", path, BATCH_SAMPLE_LIMIT);
  if (!(list->entries = calloc((size_t)sheet->count, sizeof *list->entries)))
    return error_memory(err, "the list");
  for (const SheetRow *row = first; row < end; row++)
    if (is_entry(row) && !repeats_headings(list, row)) add_entry(list, row);
  return list->count > 0 ? STATUS_OK
                         : error_set(err, STATUS_INPUT, "%s lists no sample; add a row for each", path);
}

void batch_list_release(BatchList *list) {
  sheet_release(&list->sheet);
  free(list->entries);
}

/* Rewrites the number that starts `text` with a decimal point and no thousands separators. Options that list
 * values keep their commas. A number with a unit is taken to have no thousands, as in 5.345um and, between
 * semicolons, 5,345um. */
static Status respell_number(const BatchList *list, const SheetRow *row, int column, char *text, Error *err) {
  const Parser parse = list->columns[column].option->parse;
  const char *cell = row->cells[column], *comma = strchr(cell, ',');
  size_t length = strspn(cell, "0123456789.,+-eE '\u2019\u202f");
  while (length > 0 && !isdigit((unsigned char)cell[length - 1])) length--;
  const bool lists = parse == parse_labels || parse == parse_crop || parse == parse_shape ||
                     parse == parse_core || comma != strrchr(cell, ',');
  const bool has_unit = cell[length] || *list->columns[column].unit;
  if (lists || length == 0 || (has_unit && (!comma || comma > cell + length))) return STATUS_OK;
  char *cells[BATCH_COLUMN_LIMIT] = {NULL};
  cells[column] = text;
  text[length] = '\0';
  Sheet sheet = list->sheet;
  if (has_unit && sheet.separator == ';' && !sheet.decimal_mark) sheet.decimal_mark = ',';
  double value = 0;
  TRY(sheet_number(&sheet, &(SheetRow){row->line, column + 1, cells}, column, &value, err));
  snprintf(text, PATH_MAX, "%.15g%s", value, cell + length);
  return STATUS_OK;
}

static Status apply_cell(const BatchList *list, const SheetRow *row, int column, Settings *settings,
                         Error *err) {
  const BatchColumn *heading = &list->columns[column];
  char text[PATH_MAX + sizeof heading->unit];
  if (snprintf(text, PATH_MAX, "%s", row->cells[column]) >= PATH_MAX)
    return error_set(err, STATUS_INPUT, "%s, line %d: a cell is too long", list->sheet.path, row->line);
  TRY(respell_number(list, row, column, text, err));
  const size_t length = strlen(text);
  if (isdigit((unsigned char)text[length - 1])) memcpy(text + length, heading->unit, sizeof heading->unit);
  const Status status = option_apply(heading->option, text, settings, err);
  return status == STATUS_OK
             ? status
             : error_set(err, status, "%s, line %d: %s", list->sheet.path, row->line, err->message);
}

bool batch_list_sets(const BatchList *list, const SheetRow *row, int column) {
  const Option *option = list->columns[column].option;
  return option && *sheet_cell(row, column) &&
         option_suits(option, source_of(sheet_cell(row, list->input_column)));
}

Status batch_list_apply(const BatchList *list, int index, Settings *settings, Messages *messages,
                        Error *err) {
  const SheetRow *row = list->entries[index].row;
  const char *input = sheet_cell(row, list->input_column);
  if (!*input)
    return error_set(err, STATUS_INPUT, "%s, line %d: the row names no input", list->sheet.path, row->line);
  const Source source = source_of(input);
  TRY(path_from(source == SOURCE_GENERATED ? "" : list->sheet.path, input, settings->input, err));
  for (int i = 0; i < list->column_count; i++)
    if (batch_list_sets(list, row, i)) option_drop_rivals(list->columns[i].option, settings);
  for (int i = 0; i < list->column_count; i++) {
    const Option *option = list->columns[i].option;
    if (batch_list_sets(list, row, i)) TRY(apply_cell(list, row, i, settings, err));
    else if (option && *sheet_cell(row, i)) option_warn_if_unsuited(option, source, messages);
  }
  return STATUS_OK;
}
