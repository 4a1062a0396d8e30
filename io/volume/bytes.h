/* Numbers in binary headers. */
#pragma once

#include <stdint.h>

/* Of `width` bytes, at most 4. */
static inline uint32_t little_endian(const void *bytes, int width) {
  uint32_t number = 0;
  for (int i = 0; i < width; i++) number |= (uint32_t)((const uint8_t *)bytes)[i] << 8 * i;
  return number;
}
