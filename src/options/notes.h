/* What the user has to say of a sample, such as its well or its depth. It is only passed on. */
#pragma once

#include "base/error.h"

enum { NOTE_LIMIT = 32 };

typedef struct {
  char key[64], value[256]; /* in UTF-8 */
} Note;

typedef struct {
  int count;
  Note items[NOTE_LIMIT];
} Notes;

/* Reads "KEY=VALUE". It replaces any earlier one of that key. */
Status notes_add(Notes *notes, const char *text, Error *err);
