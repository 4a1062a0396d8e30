#include "io/volume/run_length.h"

#include <string.h>

int64_t run_length_read(RunLength *runs, FILE *file, uint8_t *bytes, int64_t count) {
  if (runs->left == 0) {
    const int control = getc_unlocked(file);
    runs->left = control & 127;
    runs->literal = control > 127;
    runs->repeated = runs->literal ? 0 : getc_unlocked(file);
    runs->unread -= 1 + (runs->literal ? runs->left : 1);
    if (control == EOF || runs->repeated == EOF || runs->unread < 0) return -1;
  }
  if (count > runs->left) count = runs->left;
  runs->left -= count;
  if (runs->literal) return fread(bytes, 1, (size_t)count, file) == (size_t)count ? count : -1;
  memset(bytes, runs->repeated, (size_t)count);
  return count;
}
