/* Fields that outlive their solves, for a caller of the library. They stay on their nodes, and so are
 * compact. */
#pragma once

#include "src/lattice/field.h"

typedef struct {
  Field field; /* it borrows the next three */
  Mask *pore, *fluid;
  float *values;
  int point; /* of a sweep, from 0; or -1 */
} FieldCopy;

/* Zero-initialise before use. */
typedef struct {
  FieldCopy *items;
  int64_t count, capacity;
} FieldCopies;

/* Adds a copy of a field that no ranks share. Does nothing if `copies` is NULL or the field has no values. */
Status field_copies_add(FieldCopies *copies, const Field *field, int point, Error *err);
void field_copies_release(FieldCopies *copies);
