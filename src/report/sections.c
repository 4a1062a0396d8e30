#include "src/report/sections.h"

#include "base/units.h"

Interval rounded_permeability(const json_t *flow, double unit_m2) {
  return interval_round((Interval){number_at(flow, KEY(permeability_m2)) / unit_m2,
                                   number_at(flow, KEY(interval.low_m2)) / unit_m2,
                                   number_at(flow, KEY(interval.high_m2)) / unit_m2});
}

Text format_ends(Interval rounded, const char *unit) {
  if (isnan(rounded.low)) return (Text){""};
  return isnan(rounded.high) ? format_text("no upper bound")
                             : format_text("%s to %s%s", NUMBER(rounded.low), NUMBER(rounded.high), unit);
}

Text format_interval(const json_t *flow, const char *unit) {
  return format_ends(rounded_permeability(flow, MILLIDARCY_M2), unit);
}

bool needs_telling(const json_t *message, MessageLevel level) {
  return text_is(message, KEY(level), message_level_name(level)) &&
         !text_is(message, KEY(code), MESSAGE_CODE(MESSAGE_CPU_FALLBACK)) &&
         !text_is(message, KEY(code), MESSAGE_CODE(MESSAGE_COLUMN_AS_NOTE));
}

void print_warnings(Html *html, const Report *report) {
  const json_t *message = NULL;
  FOR_ITEMS(message, member_at(report->result, KEY(messages))) {
    if (!needs_telling(message, LEVEL_WARNING)) continue;
    html_finding(html, GRADE_CAUTION, "Warning", "%s", "");
    html_sentence(html, text_at(message, KEY(text)));
  }
}

void print_standing(Html *html, const Report *report, Section *headlines, Section *limits, Section *checks) {
  const unsigned doubts = 1U << GRADE_CAUTION | 1U << GRADE_BAD;
  html_print(html, "<div class=\"top\"><div class=\"answer\">\n");
  headlines(html, report);
  html_print(html, "</div>\n<dl class=\"beside\">");
  print_warnings(html, report);
  if (limits) limits(html, report);
  html->skipped_grades = ~doubts;
  checks(html, report);
  html_findings_end(html);
  html_print(html, "</div>\n<dl>");
  html->skipped_grades = doubts;
  checks(html, report);
  html_findings_end(html);
}

void start_check(Html *html, Grade grade, bool is_doubted, const char *topic) {
  const bool loses_tick = grade == GRADE_GOOD && is_doubted;
  html_finding(html, loses_tick ? GRADE_CAUTION : grade, topic, "%s",
               loses_tick ? "A warning puts this in doubt. " : "");
}
