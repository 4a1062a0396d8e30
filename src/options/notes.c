#include "src/options/notes.h"

#include <glib.h>
#include <string.h>

static Status read_note(const char *text, Note *note, Error *err) {
  g_autofree char *key = g_utf8_make_valid(text, -1);
  char *value = strchr(key, '=');
  if (value) *value++ = '\0';
  if (!value || !*g_strstrip(key))
    return error_set(err, STATUS_INPUT, "cannot read '%.60s'; give KEY=VALUE, as in well=15/9-F-11", text);
  if (g_strlcpy(note->key, key, sizeof note->key) < sizeof note->key &&
      g_strlcpy(note->value, g_strstrip(value), sizeof note->value) < sizeof note->value)
    return STATUS_OK;
  return error_set(err, STATUS_INPUT, "a key can have %zu bytes, and a value %zu; shorten the note",
                   sizeof note->key - 1, sizeof note->value - 1);
}

Status notes_add(Notes *notes, const char *text, Error *err) {
  Note added;
  TRY(read_note(text, &added, err));
  int place = 0;
  while (place < notes->count && strcmp(notes->items[place].key, added.key) != 0) place++;
  if (place == NOTE_LIMIT) return error_set(err, STATUS_INPUT, "there can be %d notes at most", NOTE_LIMIT);
  notes->items[place] = added;
  if (place == notes->count) notes->count++;
  return STATUS_OK;
}
