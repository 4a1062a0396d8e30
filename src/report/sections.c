#include "src/report/sections.h"

#include "base/units.h"

Interval rounded_permeability(const json_t *flow, double unit_m2) {
  return interval_round((Interval){number_at(flow, KEY(permeability_m2)) / unit_m2,
                                   number_at(flow, KEY(interval.low_m2)) / unit_m2,
                                   number_at(flow, KEY(interval.high_m2)) / unit_m2});
}

Text format_interval(const json_t *flow, const char *unit) {
  const Interval k = rounded_permeability(flow, MILLIDARCY_M2);
  if (isnan(k.low)) return (Text){""};
  return isnan(k.high) ? format_text("no upper bound")
                       : format_text("%s to %s%s", NUMBER(k.low), NUMBER(k.high), unit);
}

bool interval_is_wide(const json_t *flow) {
  const Interval k = rounded_permeability(flow, 1);
  return isfinite(k.low) && !(k.high <= 1.25 * k.best && k.best <= 1.25 * k.low);
}

bool needs_telling(const json_t *message, MessageLevel level) {
  return text_is(message, KEY(level), message_level_name(level)) &&
         !text_is(message, KEY(code), MESSAGE_CODE(MESSAGE_NO_PATH)) &&
         !text_is(message, KEY(code), MESSAGE_CODE(MESSAGE_CPU_FALLBACK));
}

void standing_end(Html *html, const Report *report) {
  const json_t *message = NULL;
  FOR_ITEMS(message, member_at(report->result, KEY(messages))) {
    if (!needs_telling(message, LEVEL_WARNING)) continue;
    html_finding(html, GRADE_CAUTION, "Warning", "%s", "");
    html_sentence(html, text_at(message, KEY(text)));
  }
  html_print(html, "\n</dl>\n");
}
