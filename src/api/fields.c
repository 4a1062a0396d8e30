/* A result's fields, spread over the caller's arrays. */
#include <string.h>

#include "src/api/result.h"
#include "src/api/worker.h"
#include "src/output/field_file.h"

size_t permea_field_count(const permea_result *result) {
  return result ? (size_t)result->fields.count : 0;
}

permea_status permea_field_describe(const permea_result *result, size_t index, permea_field *field) {
  if (index >= permea_field_count(result) || !field || field->size < sizeof field->size)
    return PERMEA_BAD_INPUT;
  const FieldCopy *copy = &result->fields.items[index];
  permea_field own = {.size = field->size,
                      .voxel_size_m = copy->field.voxel_m,
                      .run_in = copy->field.run_in,
                      .run_out = copy->field.run_out,
                      .axis = copy->field.faces.axis,
                      .point = copy->point};
  memcpy(own.shape, copy->pore->size, sizeof own.shape);
  memcpy(own.corner_m, copy->field.corner_m, sizeof own.corner_m);
  memcpy(field, &own, own.size < sizeof own ? own.size : sizeof own);
  return PERMEA_OK;
}

typedef struct {
  const Field *field;
  unsigned array;
  void *values;
} Spreading;

static Status spread(void *context, const Monitor *monitor, Error *err) {
  (void)monitor;
  const Spreading *spreading = context;
  return field_spread(spreading->field, spreading->array, spreading->values, err);
}

permea_status permea_field_read(const permea_result *result, size_t index, permea_quantity quantity,
                                void *values, size_t bytes) {
  static const struct {
    unsigned array;
    size_t bytes;
  } QUANTITIES[] = {[PERMEA_VELOCITY] = {FIELD_VELOCITY, 3 * sizeof(float)},
                    [PERMEA_PRESSURE] = {FIELD_PRESSURE, sizeof(float)},
                    [PERMEA_PORE] = {FIELD_PORE, 1}};
  if (index >= permea_field_count(result) || (unsigned)quantity > PERMEA_PORE || !values)
    return PERMEA_BAD_INPUT;
  const Field *field = &result->fields.items[index].field;
  if (bytes != QUANTITIES[quantity].bytes * (size_t)mask_voxels(field->pore)) return PERMEA_BAD_INPUT;
  Spreading spreading = {field, QUANTITIES[quantity].array, values};
  return (permea_status)worker_run(spread, &spreading, &(permea_options){0}, &(bool){false}, &(Error){""});
}
