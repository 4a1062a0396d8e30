#include "src/commands/rig_columns.h"

#include <ctype.h>
#include <string.h>

#include "src/base/units.h"

/* The text with a slash for each "_" or "_per_". Spaces and brackets go, but still part two words: "u (m/s)"
 * must not become um/s. */
static void tidy_unit(const char *text, bool lower, char *unit, size_t capacity) {
  size_t length = 0;
  for (bool apart = false; *text && length + 2 < capacity; text++) {
    if (strncmp(text, "_per_", 5) == 0) text += 4;
    const char c = (char)(*text == '_' ? '/' : (lower ? tolower((unsigned char)*text) : *text));
    const bool is_gap = strchr(" \r\n()[]", c);
    if (!is_gap && apart && length > 0 && c != '/' && unit[length - 1] != '/') unit[length++] = ' ';
    if (!is_gap) unit[length++] = c;
    apart = is_gap;
  }
  unit[length] = '\0';
}

static Role role_of_unit(char *unit, double *factor) {
  if (unit_lookup(unit, DIMENSION_VELOCITY, factor)) return ROLE_VELOCITY;
  if (unit_lookup(unit, DIMENSION_FLOW_RATE, factor)) return ROLE_FLOW_RATE;
  char *slash = strchr(unit, '/');
  double length = 1;
  if (slash) *slash = '\0';
  if (!unit_lookup(unit, DIMENSION_PRESSURE, factor) ||
      (slash && !unit_lookup(slash + 1, DIMENSION_LENGTH, &length)))
    return ROLE_NONE;
  *factor /= length;
  return slash ? ROLE_GRADIENT : ROLE_DROP;
}

/* The unit is the longest end of the heading that is one, as in "U (m/s)", "dp / Pa" or "velocity_m_s". After
 * a number it is a title's, as in "air at 1 bar", or has a factor, as in "10^5 Pa". What stands in the last
 * brackets counts only as a whole, or "mu (kg/m/s)" would be a velocity. */
static RigColumn read_heading(const SheetRow *row, int index) {
  const char *heading = row->cells[index];
  RigColumn column = {index, ROLE_NONE, 1};
  const char *last_start = heading + strlen(heading);
  for (const char *c = heading; (c = strpbrk(c, "([")); c++)
    if (strchr(")]", heading[strlen(heading) - 1])) last_start = c + 1;
  for (const char *c = heading; c <= last_start && *c && column.role == ROLE_NONE; c++) {
    if (c > heading && !strchr(" \n([_,/", c[-1])) continue;
    if (c > heading + 1 && c[-1] == ' ' && isdigit((unsigned char)c[-2]) && !strchr("([/", *c)) continue;
    for (int lower = 0; lower <= 1 && column.role == ROLE_NONE; lower++) {
      char unit[32];
      tidy_unit(c, lower, unit, sizeof unit);
      column.role = role_of_unit(unit, &column.factor);
    }
  }
  return column;
}

bool rig_is_heading(const SheetRow *row) {
  bool has[ROLE_NONE + 1] = {false};
  for (int i = 0; i < row->count; i++) has[read_heading(row, i).role] = true;
  return (has[ROLE_VELOCITY] || has[ROLE_FLOW_RATE]) && (has[ROLE_GRADIENT] || has[ROLE_DROP]);
}

static bool has_any(const char *text, const char *const *words) {
  while (*words && !strcasestr(text, *words)) words++;
  return *words != NULL;
}

/* Tells the column that is wanted from its error bars, and from other pressures or velocities. */
static int merit(const char *heading) {
  static const char *const DOUBTS[] = {"err", "std", "deviation", "sigma", "uncert", "\u00b1", "+/-", NULL};
  static const char *const SIGNS[] = {"drop", "dp",   "delta",       "\u0394", "\u2206",
                                      "loss", "diff", "superficial", NULL};
  return has_any(heading, DOUBTS) ? 0 : 1 + has_any(heading, SIGNS);
}

/* A column that is named like a drop but has no known unit, or -1. */
static int find_unread_drop(const SheetRow *row) {
  for (int i = 0; i < row->count; i++)
    if (read_heading(row, i).role == ROLE_NONE && merit(row->cells[i]) == 2) return i;
  return -1;
}

Status rig_find_column(const Sheet *sheet, Role first, RigColumn *column, Error *err) {
  const SheetRow *row = sheet->rows;
  int best = -1, rival = -1;
  for (int i = 0; i < row->count; i++) {
    const RigColumn candidate = read_heading(row, i);
    if (candidate.role != first && candidate.role != first + 1) continue;
    const int worth = merit(row->cells[i]), score = worth == 0 ? 0 : worth + 2 * (candidate.role == first);
    if (score == best) rival = i;
    if (score > best) best = score, rival = -1, *column = candidate;
  }
  const int unread =
      column->role == ROLE_DROP && merit(row->cells[column->index]) < 2 ? find_unread_drop(row) : -1;
  if (unread >= 0)
    return error_set(err, STATUS_INPUT,
                     "%s, line %d: '%.60s' may be the pressure drop, but has no unit that is known; give it "
                     "one such as Pa or mbar, or call '%.60s' the drop",
                     sheet->path, row->line, row->cells[unread], row->cells[column->index]);
  if (rival < 0) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s, line %d: either '%.60s' or '%.60s' could be the %s; keep one of them", sheet->path,
                   row->line, row->cells[column->index], row->cells[rival],
                   first == ROLE_VELOCITY ? "flow" : "pressure drop");
}
