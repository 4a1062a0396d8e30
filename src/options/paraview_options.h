/* What the user chooses of the files for ParaView. */
#ifndef PERMEA_OPTIONS_PARAVIEW_OPTIONS_H
#define PERMEA_OPTIONS_PARAVIEW_OPTIONS_H

#include "src/study/field.h"

typedef struct {
  FieldOptions field;
  int lines;         /* 0 for none */
  int64_t triangles; /* the limit for the solid; 0 for none */
} ParaViewOptions;

#define PARAVIEW_DEFAULTS ((ParaViewOptions){FIELD_DEFAULTS, 1000, 2000000})

#endif
