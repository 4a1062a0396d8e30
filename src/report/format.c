#include "src/report/format.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

#define DASH "–"
#define MINUS "−"
#define TIE "\u00a0"

bool is_answer(const json_t *object) {
  return text_is(object, KEY(stop_reason), "") || text_is(object, KEY(stop_reason), "converged") ||
         text_is(object, KEY(stop_reason), "no_flow_path");
}

const char *stop_words(const json_t *object) {
  if (text_is(object, KEY(stop_reason), "no_flow_path")) return "no flow path";
  return text_is(object, KEY(stop_reason), "step_limit") ? "step limit" : text_at(object, KEY(stop_reason));
}

Text format_text(const char *format, ...) {
  Text words;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(words.text, sizeof words.text, format, arguments);
  va_end(arguments);
  return words;
}

static Text raised(long exponent) {
  static const char *const DIGITS[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  const Text plain = format_text("%ld", exponent);
  Text words = {""};
  for (const char *c = plain.text; *c; c++)
    words = format_text("%s%s", words.text, *c == '-' ? "⁻" : DIGITS[*c - '0']);
  return words;
}

Text format_number(double value, int digits) {
  if (!isfinite(value)) return format_text(DASH);
  const char *sign = value < 0 ? MINUS : "";
  Text mantissa = format_text("%.*e", digits - 1, fabs(value));
  const double rounded = strtod(mantissa.text, NULL);
  if (rounded == 0 || (rounded >= 1e-3 && rounded < fmax(1e6, pow(10, digits))))
    return format_text("%s%.15g", sign, rounded);
  char *mark = strchr(mantissa.text, 'e');
  *mark = '\0';
  const double leading = strtod(mantissa.text, NULL);
  return format_text("%s%s10%s", sign, leading == 1 ? "" : FORMAT("%.15g" TIE "×" TIE, leading),
                     raised(strtol(mark + 1, NULL, 10)).text);
}

Text format_percent(double share, int digits) {
  return format_text(isfinite(share) ? "%s" TIE "%%" : "%s", format_number(100 * share, digits).text);
}

Text format_change(double share) {
  if (fabs(share) < 5e-5) share = 0;
  return format_text("%s%s", share > 0 && isfinite(share) ? "+" : "", PERCENT(share, 2));
}

Prefix prefix_for(double value) {
  static const Prefix PREFIXES[] = {{"M", 1e6}, {"k", 1e3}, {"", 1}, {"m", 1e-3}, {"µ", 1e-6}, {"n", 1e-9}};
  const Prefix *prefix = PREFIXES;
  if (value == 0 || !isfinite(value) || (fabs(value) >= 0.1 && fabs(value) < 1)) return (Prefix){"", 1};
  while (prefix->factor > 1e-9 && fabs(value) < 0.99995 * prefix->factor) prefix++;
  return *prefix;
}

Text format_quantity(double value, const char *unit) {
  const Prefix prefix = prefix_for(value);
  if (!isfinite(value)) return format_text(DASH);
  return format_text("%s" TIE "%s%s", NUMBER(value / prefix.factor), prefix.symbol, unit);
}

Text format_permeability(double m2) {
  if (!isfinite(m2)) return format_text(DASH);
  return format_text("%s" TIE "mD (%s" TIE "m²)", NUMBER(m2 / MILLIDARCY_M2), NUMBER(m2));
}
