#include "src/commands/batch_list_lab.h"

#include <glib.h>

static const char *const QUANTITY_NAMES[] = {"permeability", "porosity"};

/* How well a heading says that it is a measurement to compare with. The solver's k is that of a liquid. */
typedef enum { RANK_BARE, RANK_MEASURED, RANK_LIQUID } Rank;

/* The words that a heading may have, in any case. One with any other is no such column, which keeps out
 * errors, logarithms, multipliers and directions. */
static const struct {
  const char *words;
  LabQuantity quantity; /* that they name; LAB_COUNT for neither */
  Rank rank;
} NAMES[] = {
    {"k perm permeability", LAB_PERMEABILITY, RANK_BARE},
    {"kair kgas klab", LAB_PERMEABILITY, RANK_MEASURED},
    {"klinkenberg kklink kinf k∞ kbrine kliquid", LAB_PERMEABILITY, RANK_LIQUID},
    {"porosity poro phi φ", LAB_POROSITY, RANK_BARE},
    {"lab laboratory measured rca air gas helium he nitrogen n2", LAB_COUNT, RANK_MEASURED},
    {"brine water liquid", LAB_COUNT, RANK_LIQUID},
    {"plug core corrected total in to vol", LAB_COUNT, RANK_BARE},
};

typedef struct {
  const char *words, *name;
  LabQuantity quantity;
  double factor; /* to m2, or to a fraction */
} LabUnit;

static const LabUnit UNITS[] = {
    {"% pct percent pu p.u", "in %", LAB_POROSITY, 0.01},
    {"frac fraction v", "as a fraction", LAB_POROSITY, 1},
    {"md millidarcy millidarcies", "in mD", LAB_PERMEABILITY, MILLIDARCY_M2},
    {"d darcy darcies", "in darcy", LAB_PERMEABILITY, 1e3 * MILLIDARCY_M2},
    {"ud \u00b5d \u03bcd", "in microdarcy", LAB_PERMEABILITY, 1e-3 * MILLIDARCY_M2},
    {"nd", "in nanodarcy", LAB_PERMEABILITY, 1e-6 * MILLIDARCY_M2},
    {"m2 m^2 m²", "in m2", LAB_PERMEABILITY, 1},
    {"cm2 cm^2 cm²", "in cm2", LAB_PERMEABILITY, 1e-4},
    {"um2 um^2 um² \u00b5m2 \u00b5m^2 \u00b5m² \u03bcm2 \u03bcm^2 \u03bcm²", "in um2", LAB_PERMEABILITY,
     1e-12},
};
static const LabUnit *const PERCENT = &UNITS[0], *const FRACTION = &UNITS[1];

/* A full stop after the word does not count. */
static bool is_among(const char *word, size_t length, const char *words) {
  length -= length > 1 && word[length - 1] == '.';
  for (; *words; words += strspn(words, " ")) {
    const size_t own = strcspn(words, " ");
    if (own == length && g_ascii_strncasecmp(word, words, length) == 0) return true;
    words += own;
  }
  return false;
}

static const LabUnit *find_unit(const char *word, size_t length) {
  for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
    if (is_among(word, length, UNITS[i].words)) return &UNITS[i];
  return NULL;
}

typedef struct {
  LabQuantity quantity;
  Rank rank;
  const LabUnit *unit; /* or NULL */
} LabHeading;

/* False if the word is unknown, or contradicts an earlier one. */
static bool take_word(const char *word, size_t length, LabHeading *heading) {
  const LabUnit *unit = find_unit(word, length);
  if (unit && heading->unit) return unit == heading->unit;
  if (unit) heading->unit = unit;
  for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
    if (!is_among(word, length, NAMES[i].words)) continue;
    heading->rank = MAX(heading->rank, NAMES[i].rank);
    if (heading->quantity == LAB_COUNT) heading->quantity = NAMES[i].quantity;
    return NAMES[i].quantity == LAB_COUNT || NAMES[i].quantity == heading->quantity;
  }
  return unit != NULL;
}

/* A bare "k" or "porosity" needs its unit. */
static LabHeading read_heading(const char *cell) {
  static const char GAPS[] = " \r\n_-,/()[]";
  const LabHeading none = {.quantity = LAB_COUNT};
  g_autofree char *plain = g_utf8_normalize(cell, -1, G_NORMALIZE_NFKC); /* of wide brackets and odd spaces */
  const char *text = plain ? plain : "";
  LabHeading heading = none;
  for (size_t length = 0; *(text += strspn(text, GAPS)); text += length) {
    length = *text == '%' ? 1 : MIN(strcspn(text, GAPS), strcspn(text, "%"));
    if (!take_word(text, length, &heading)) return none;
  }
  return (heading.unit ? heading.unit->quantity == heading.quantity : heading.rank > RANK_BARE) ? heading
                                                                                                : none;
}

/* The cell's number, and its unit if it has one. A cell with no digit, such as "n/a", gives NaN. */
static Status read_cell(const BatchList *list, const SheetRow *row, int column, double *value,
                        const LabUnit **unit, Error *err) {
  const char *cell = sheet_cell(row, column);
  *value = NAN, *unit = NULL;
  if (!strpbrk(cell, G_CSET_DIGITS) || *cell == '#') return STATUS_OK;
  const char *rest = cell + strspn(cell, "0123456789.,+-eE '\u2019\u202f\u00a0");
  char number[64], *cells[BATCH_COLUMN_LIMIT];
  *unit = rest < cell + sizeof number ? find_unit(rest, strlen(rest)) : NULL;
  if (!*unit) return sheet_number(&list->sheet, row, column, value, err);
  while (rest > cell && !g_ascii_isdigit(rest[-1])) rest--;
  snprintf(number, sizeof number, "%.*s", (int)(rest - cell), cell);
  cells[column] = number;
  return sheet_number(&list->sheet, &(SheetRow){row->line, column + 1, cells, false}, column, value, err);
}

/* Sets the unit of the cells that have none. Returns why that is in doubt, or NULL. */
static const char *settle_unit(const BatchList *list, int column, LabHeading *heading) {
  int small = 0, large = 0;
  for (int i = 0; i < list->count; i++) {
    double value = NAN;
    const LabUnit *own = NULL;
    if (read_cell(list, list->entries[i].row, column, &value, &own, &(Error){""}) == STATUS_OK && !own)
      small += value > 0 && value < 1, large += value >= 1;
  }
  if (small + large == 0) return NULL;
  if (heading->quantity == LAB_PERMEABILITY)
    return heading->unit ? NULL : "it has no unit; put one in its heading, as in 'lab k (mD)'";
  if (heading->unit == PERCENT && large == 0)
    return "all its values are below 1 % and may be fractions; head it '(fraction)', or put % in each cell";
  if (!heading->unit && small > 0 && large > 0)
    return "its values lie on both sides of 1; put '(%)' or '(fraction)' in its heading";
  if (!heading->unit) heading->unit = large > 0 ? PERCENT : FRACTION;
  return NULL;
}

static Status read_value(const BatchList *list, const SheetRow *row, int column, LabHeading heading,
                         double *si, Error *err) {
  double value = NAN;
  const LabUnit *unit = NULL;
  *si = NAN;
  TRY(read_cell(list, row, column, &value, &unit, err));
  if (isnan(value)) return STATUS_OK;
  if (!unit) unit = heading.unit;
  /* No porosity reaches 1, and no permeability 1 cm2. */
  const double limit = heading.quantity == LAB_POROSITY ? 1 : 1e-4;
  if (!unit || unit->quantity != heading.quantity ||
      !(value * unit->factor > 0 && value * unit->factor < limit))
    return error_set(err, STATUS_INPUT,
                     "%s, line %d: '%.60s' under '%.60s' cannot be a %s; correct it or its unit",
                     list->sheet.path, row->line, row->cells[column], list->sheet.rows->cells[column],
                     QUANTITY_NAMES[heading.quantity]);
  *si = value * unit->factor;
  return STATUS_OK;
}

/* It becomes the quantity's column if it has any value. */
static void read_column(BatchList *list, int column, LabHeading heading, Messages *messages) {
  BatchColumn *own = &list->columns[column];
  const char *name = QUANTITY_NAMES[heading.quantity], *doubt = settle_unit(list, column, &heading);
  own->option = NULL;
  own->is_explained = true;
  if (doubt) {
    messages_add(messages, MESSAGE_LAB_UNIT_UNCLEAR, own->note_heading, name, doubt);
    return;
  }
  Error first, later;
  int left_out = 0;
  for (BatchEntry *entry = list->entries; entry < list->entries + list->count; entry++) {
    double *value = &entry->lab[heading.quantity];
    left_out += read_value(list, entry->row, column, heading, value, left_out ? &later : &first) != STATUS_OK;
    if (isfinite(*value)) list->lab_columns[heading.quantity] = column;
  }
  if (list->lab_columns[heading.quantity] == column)
    messages_add(messages, MESSAGE_COLUMN_AS_LAB, own->note_heading, name,
                 heading.unit ? heading.unit->name : "in the units of its cells");
  if (left_out > 0) messages_add(messages, MESSAGE_LAB_CELLS_LEFT_OUT, left_out, first.message);
}

void batch_list_read_lab(BatchList *list, Messages *messages) {
  for (LabQuantity quantity = LAB_PERMEABILITY; quantity < LAB_COUNT; quantity++) {
    list->lab_columns[quantity] = -1;
    for (int i = 0; i < list->count; i++) list->entries[i].lab[quantity] = NAN;
  }
  for (int rank = RANK_LIQUID; rank >= RANK_BARE; rank--)
    for (int i = 0; i < list->column_count; i++) {
      const LabHeading heading = read_heading(list->sheet.rows->cells[i]);
      if (list->columns[i].note_heading && !list->columns[i].is_used && heading.quantity < LAB_COUNT &&
          (int)heading.rank == rank && list->lab_columns[heading.quantity] < 0)
        read_column(list, i, heading, messages);
    }
}
