/* Points and directions in space. */
#pragma once

#include <math.h>

typedef struct {
  double at[3];
} Vector;

static inline Vector vector_from(const float point[3]) {
  return (Vector){{point[0], point[1], point[2]}};
}

static inline void vector_store(Vector a, float point[3]) {
  for (int axis = 0; axis < 3; axis++) point[axis] = (float)a.at[axis];
}

static inline Vector vector_add(Vector a, Vector b) {
  return (Vector){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

static inline Vector vector_subtract(Vector a, Vector b) {
  return (Vector){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static inline Vector vector_scale(Vector a, double factor) {
  return (Vector){{a.at[0] * factor, a.at[1] * factor, a.at[2] * factor}};
}

/* a + factor * b */
static inline Vector vector_step(Vector a, double factor, Vector b) {
  return vector_add(a, vector_scale(b, factor));
}

static inline double vector_dot(Vector a, Vector b) {
  return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline Vector vector_cross(Vector a, Vector b) {
  return (Vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                   a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double vector_length(Vector a) {
  return sqrt(vector_dot(a, a));
}
