/* The names of the axes: 0 is x (the column), 1 is y (the row) and 2 is z (the slice). */
#pragma once

static inline const char *axis_name(int axis) {
  return axis == 0 ? "x" : (axis == 1 ? "y" : "z");
}
