#include "base/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/grow.h"

static bool is_listed(const Messages *messages, const char *text) {
  for (int64_t i = 0; i < messages->count; i++)
    if (strcmp(messages->items[i].text, text) == 0) return true;
  return false;
}

void messages_add(Messages *messages, MessageLevel level, const char *code, const char *format, ...) {
  if (!messages) return;
  Message *items = grow(messages->items, &messages->capacity, messages->count + 1, sizeof *items);
  if (items) messages->items = items;
  Message message = {.level = level};
  snprintf(message.code, sizeof message.code, "%s", code);
  va_list values;
  va_start(values, format);
  const bool made = items && vasprintf(&message.text, format, values) >= 0;
  va_end(values);
  if (!made) messages->failed = true;
  else if (is_listed(messages, message.text)) free(message.text);
  else items[messages->count++] = message;
}

void messages_release(Messages *messages) {
  for (int64_t i = 0; i < messages->count; i++) free(messages->items[i].text);
  free(messages->items);
  *messages = (Messages){0};
}
