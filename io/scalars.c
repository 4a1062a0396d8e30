#include "io/scalars.h"

#include <math.h>

#include "base/clones.h"

const char *const SCALAR_NAMES[] = {"",
#define X(enumerator, name, type) #name,
                                    SCALAR_TYPES(X)
#undef X
                                        NULL};

size_t scalar_bytes(ScalarType type) {
  static const size_t BYTES[] = {1,
#define X(enumerator, name, type) sizeof(type),
                                 SCALAR_TYPES(X)
#undef X
  };
  return BYTES[type];
}

static const double RANGES[][2] = {
    [SCALAR_UINT8] = {0, UINT8_MAX},
    [SCALAR_INT8] = {INT8_MIN, INT8_MAX},
    [SCALAR_UINT16] = {0, UINT16_MAX},
    [SCALAR_INT16] = {INT16_MIN, INT16_MAX},
    [SCALAR_UINT32] = {0, UINT32_MAX},
    [SCALAR_INT32] = {INT32_MIN, INT32_MAX},
    [SCALAR_UINT64] = {0, 0x1.fffffffffffffp63},
    [SCALAR_INT64] = {-0x1p63, 0x1.fffffffffffffp62},
    [SCALAR_FLOAT32] = {-INFINITY, INFINITY},
    [SCALAR_FLOAT64] = {-INFINITY, INFINITY},
};

double scalar_lowest(ScalarType type) {
  return RANGES[type][0];
}

double scalar_highest(ScalarType type) {
  return RANGES[type][1];
}

void scalars_to_double(ScalarType type, const void *samples, int64_t count, double *values) {
  switch (type) {
#define X(enumerator, name, type)                                                       \
  case enumerator:                                                                      \
    for (int64_t i = 0; i < count; i++) values[i] = (double)((const type *)samples)[i]; \
    break;
    SCALAR_TYPES(X)
#undef X
    case SCALAR_UNSTATED:
      break;
  }
}

CLONED void scalars_to_float(ScalarType type, const void *restrict samples, int64_t count,
                             float *restrict values) {
  switch (type) {
#define X(enumerator, name, type)                                                      \
  case enumerator:                                                                     \
    for (int64_t i = 0; i < count; i++) values[i] = (float)((const type *)samples)[i]; \
    break;
    SCALAR_TYPES(X)
#undef X
    case SCALAR_UNSTATED:
      break;
  }
}

float scalar_widen_float(uint64_t value, int bits) {
  const int fraction_bits = bits == 16 ? 10 : 16, top = bits == 16 ? 31 : 127;
  const int exponent = (int)(value >> fraction_bits) & top, one = 1 << fraction_bits;
  const int fraction = (int)value & (one - 1);
  const float special = fraction ? NAN : INFINITY;
  const float finite = ldexpf((float)(exponent ? one + fraction : fraction),
                              (exponent ? exponent : 1) - top / 2 - fraction_bits);
  return (value >> (bits - 1) ? -1.0F : 1.0F) * (exponent == top ? special : finite);
}

void scalars_swap(ScalarType type, void *samples, int64_t count) {
  const size_t bytes = scalar_bytes(type);
  uint16_t *two = samples;
  uint32_t *four = samples;
  uint64_t *eight = samples;
  for (int64_t i = 0; bytes == 2 && i < count; i++) two[i] = __builtin_bswap16(two[i]);
  for (int64_t i = 0; bytes == 4 && i < count; i++) four[i] = __builtin_bswap32(four[i]);
  for (int64_t i = 0; bytes == 8 && i < count; i++) eight[i] = __builtin_bswap64(eight[i]);
}
