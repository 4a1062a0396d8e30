#include "src/report/sections.h"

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
