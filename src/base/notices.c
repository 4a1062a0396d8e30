#include "src/base/notices.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void notices_add(Notices *notices, NoticeLevel level, const char *format, ...) {
  if (notices->count == NOTICE_LIMIT) return;
  Notice *notice = &notices->items[notices->count];
  notice->level = level;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(notice->text, sizeof notice->text, format, arguments);
  va_end(arguments);
  for (int i = 0; i < notices->count; i++)
    if (strcmp(notices->items[i].text, notice->text) == 0) return;
  notices->count++;
}
