/* Notices and warnings: what the user is told without stopping the run. They are printed, and stored with the
 * result. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/message_catalog.h"

typedef enum {
  LEVEL_NOTICE,  /* something was decided or repaired for the user */
  LEVEL_WARNING, /* the answer may mislead */
} MessageLevel;

typedef struct {
  MessageLevel level;
  char code[32];
  char *text; /* worded like an error message */
} Message;

/* Zero-initialise before use, and call messages_release. Not for use from several threads at once. */
typedef struct {
  int64_t count, capacity;
  Message *items;
  bool failed; /* memory ran out, so one is missing */
} Messages;

/* Takes a row of the catalog and its values, as in messages_add(messages, MESSAGE_NO_SOLID, threshold). A
 * text that is already listed is dropped, and so is any if `messages` is NULL. */
void messages_add(Messages *messages, MessageLevel level, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Leaves the list empty. */
void messages_release(Messages *messages);

/* The code of a row of the catalog. */
#define MESSAGE_CODE(row) MESSAGE_SECOND(row)
#define MESSAGE_SECOND(level, code, format) code

static inline const char *message_level_name(MessageLevel level) {
  return level == LEVEL_WARNING ? "warning" : "notice";
}
