#include "src/study/field_copies.h"

#include <string.h>

#include "base/grow.h"
#include "base/machine.h"

static void release_field(FieldCopy *item) {
  mask_destroy(item->pore);
  mask_destroy(item->fluid);
  free(item->values);
}

static Status copy_field(const Field *field, FieldCopy *item, Error *err) {
  const size_t bytes = 4 * sizeof(float) * (size_t)field->nodes;
  TRY(machine_require((double)bytes, "keeping the field", "ask for no fields", err));
  TRY(mask_refine(field->pore, 1, &item->pore, err));
  TRY(mask_refine(field->fluid, 1, &item->fluid, err));
  if (!(item->values = malloc(bytes + 1))) return error_memory(err, "the field"); /* there may be no nodes */
  item->field.values = memcpy(item->values, field->values, bytes);
  item->field.pore = item->pore;
  item->field.fluid = item->fluid;
  return STATUS_OK;
}

Status field_copies_add(FieldCopies *copies, const Field *field, int point, Error *err) {
  if (!copies || !field->values) return STATUS_OK;
  FieldCopy *items = grow(copies->items, &copies->capacity, copies->count + 1, sizeof *items);
  if (!items) return error_memory(err, "the fields");
  copies->items = items;
  FieldCopy item = {.field = *field, .point = point};
  const Status status = copy_field(field, &item, err);
  if (status == STATUS_OK) items[copies->count++] = item;
  else release_field(&item);
  return status;
}

void field_copies_release(FieldCopies *copies) {
  for (int64_t i = 0; i < copies->count; i++) release_field(&copies->items[i]);
  free(copies->items);
  *copies = (FieldCopies){.items = NULL};
}
