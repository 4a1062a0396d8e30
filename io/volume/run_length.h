/* Amira's HxByteRLE: a count up to 127 and a byte to repeat, or 128 plus a count and so many bytes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  int64_t unread; /* bytes of the stream after the current run; its length at the start */
  int64_t left;   /* of the current run */
  bool literal;
  int repeated;
} RunLength;

/* Decodes at most `count` bytes, from one run. Returns how many, or -1 if the stream or the file ends first.
 */
int64_t run_length_read(RunLength *runs, FILE *file, uint8_t *bytes, int64_t count);

/* Amira ends a stream with one spare byte. */
static inline bool run_length_ended(const RunLength *runs) {
  return runs->left == 0 && runs->unread < 2;
}
