/* The names of the axes: 0 is x (the column), 1 is y (the row) and 2 is z (the slice). */
#ifndef PERMEA_BASE_AXES_H
#define PERMEA_BASE_AXES_H

static inline const char *axis_name(int axis) {
  return axis == 0 ? "x" : (axis == 1 ? "y" : "z");
}

#endif
