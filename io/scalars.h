/* The types in which a volume's samples are handed over, in the host's byte order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* X(enumerator, name, C type) for each type. */
#define SCALAR_TYPES(X)              \
  X(SCALAR_UINT8, uint8, uint8_t)    \
  X(SCALAR_INT8, int8, int8_t)       \
  X(SCALAR_UINT16, uint16, uint16_t) \
  X(SCALAR_INT16, int16, int16_t)    \
  X(SCALAR_UINT32, uint32, uint32_t) \
  X(SCALAR_INT32, int32, int32_t)    \
  X(SCALAR_UINT64, uint64, uint64_t) \
  X(SCALAR_INT64, int64, int64_t)    \
  X(SCALAR_FLOAT32, float32, float)  \
  X(SCALAR_FLOAT64, float64, double)

typedef enum {
  SCALAR_UNSTATED,
#define X(enumerator, name, type) enumerator,
  SCALAR_TYPES(X)
#undef X
} ScalarType;

/* The names of the types in the order of ScalarType ("" for SCALAR_UNSTATED, then "uint8"), and NULL. */
extern const char *const SCALAR_NAMES[];

size_t scalar_bytes(ScalarType type);

/* The range of a type, as doubles that convert to it exactly; infinite for floats. */
double scalar_lowest(ScalarType type);
double scalar_highest(ScalarType type);

static inline bool scalar_is_float(ScalarType type) {
  return type == SCALAR_FLOAT32 || type == SCALAR_FLOAT64;
}

void scalars_to_double(ScalarType type, const void *samples, int64_t count, double *values);
void scalars_to_float(ScalarType type, const void *samples, int64_t count, float *values);

/* The value of a float of 16 bits (5 of exponent) or 24 bits (7 of exponent). */
float scalar_widen_float(uint64_t value, int bits);

/* Reverses the bytes of each sample. */
void scalars_swap(ScalarType type, void *samples, int64_t count);
