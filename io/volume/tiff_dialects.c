#include "io/volume/tiff_dialects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"

int64_t metadata_count(const char *text, int64_t absent) {
  const long long count = text ? strtoll(text, NULL, 10) : 0;
  return count < 1 ? absent : count > SIDE_LIMIT ? SIDE_LIMIT + 1 : count;
}

double metadata_number(const char *text) {
  char *end = NULL;
  const double number = strtod(text, &end);
  return end != text && end[strspn(end, " \t\r\n")] == '\0' ? number : NAN;
}

double metadata_length(double number, const char *unit) {
  const bool micro = !strcasecmp(unit, "\\u00B5m") || !strcasecmp(unit, "\\u03BCm");
  double factor = 0;
  if (!strncmp(unit, "in", 2) || !unit_lookup(micro ? "um" : unit, DIMENSION_LENGTH, &factor)) return 0;
  const double length = number * factor;
  static const double SCREEN_DPI[] = {72, 96, 300};
  for (int i = 0; i < 3; i++)
    if (fabs(length * SCREEN_DPI[i] / 0.0254 - 1) < 2e-4 && factor >= 1e-3) return 0;
  return isfinite(length) && length > 0 ? length : 0;
}
