/* Arrays that grow as they are filled. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

/* Returns `items`, moved if need be, with room for at least `count` > 0 of `size` bytes, and updates
 * *capacity. If memory runs out it returns NULL and leaves both as they were. */
static inline void *grow(void *items, int64_t *capacity, int64_t count, size_t size) {
  if (count <= *capacity) return items;
  const int64_t larger = count + count / 2 + 16;
  void *moved = realloc(items, (size_t)larger * size);
  if (moved) *capacity = larger;
  return moved;
}
