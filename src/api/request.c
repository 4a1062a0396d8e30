#include "src/api/request.h"

#include <float.h>
#include <math.h>

#include "src/commands/table.h"
#include "src/job/run.h"

/* What results call an input that has no path. */
#define ARRAY_NAME "array"

Status request_adopt(const char *name, const void *given, void *own, size_t known, Error *err) {
  const size_t size = given ? *(const size_t *)given : 0;
  if (size < sizeof size) return error_set(err, STATUS_INPUT, "give a %s, with its sizeof in `size`", name);
  for (size_t i = known; i < size; i++)
    if (((const char *)given)[i] != 0)
      return error_set(err, STATUS_INPUT,
                       "%s has members that permea " PERMEA_VERSION " lacks; use a newer one", name);
  memset(own, 0, known);
  memcpy(own, given, size < known ? size : known);
  return STATUS_OK;
}

static Status read_array(const permea_array *given, VolumeArray *array, Error *err) {
  _Static_assert((int)PERMEA_UINT8 == SCALAR_UINT8 && (int)PERMEA_FLOAT64 == SCALAR_FLOAT64, "in one order");
  permea_array own;
  TRY(request_adopt("permea_array", given, &own, sizeof own, err));
  if (!own.data) return error_set(err, STATUS_INPUT, "the array has no data");
  if (own.type < PERMEA_UINT8 || own.type > PERMEA_BOOL)
    return error_set(err, STATUS_INPUT, "the array needs its type, such as PERMEA_UINT8");
  *array = (VolumeArray){.first = own.data, .type = (ScalarType)own.type, .swapped = own.swapped};
  if (own.type == PERMEA_FLOAT16) array->type = SCALAR_UINT16, array->coding = ARRAY_HALF;
  if (own.type == PERMEA_BOOL) array->type = SCALAR_UINT8, array->coding = ARRAY_BOOL;
  const bool packed = !own.strides[0] && !own.strides[1] && !own.strides[2];
  uint64_t stride = scalar_bytes(array->type); /* unsigned, since the shape has yet to be checked */
  for (int axis = 0; axis < 3; axis++) {
    array->size[axis] = own.shape[axis];
    array->strides[axis] = packed ? (int64_t)stride : own.strides[axis];
    stride *= (uint64_t)own.shape[axis];
  }
  return STATUS_OK;
}

static Status read_input(const Command *command, const permea_options *options, Settings *settings,
                         VolumeArray *array, Error *err) {
  if (options->path && options->array)
    return error_set(err, STATUS_INPUT, "give a path or an array, not both");
  if (options->array && !command_takes_sample(command))
    return error_set(err, STATUS_INPUT, "%s takes its %s, and no array", command->name, command->operand);
  if (options->array) TRY(read_array(options->array, array, err));
  settings->sample.scan.array = options->array ? array : NULL;
  const char *name = options->array ? ARRAY_NAME : options->path;
  if (name && snprintf(settings->input, sizeof settings->input, "%s", name) >= PATH_MAX)
    return error_set(err, STATUS_INPUT, "the name of the input is too long");
  if (*settings->input || !command_needs_operand(command)) return STATUS_OK;
  return error_set(err, STATUS_INPUT, "%s needs its %s", command->name, command->operand);
}

typedef struct {
  char text[32];
} Digits;

/* As a person would write it, unless that is another number. */
static Digits digits_of(double value) {
  Digits digits;
  snprintf(digits.text, sizeof digits.text, "%.*g", DBL_DIG, value);
  if (strtod(digits.text, NULL) != value)
    snprintf(digits.text, sizeof digits.text, "%.*g", DBL_DECIMAL_DIG, value);
  return digits;
}

/* Numbers take the same way as text, so that they meet the same checks and appear in the same records. */
static Status apply_numbers(const Option *option, const permea_setting *setting, Settings *settings,
                            Error *err) {
  if (option->parse == parse_path)
    return error_set(err, STATUS_INPUT, "--%s takes a name, not a number", option->name);
  for (size_t i = 0; i < setting->count; i++)
    if (!isfinite(setting->numbers[i]))
      return error_set(err, STATUS_INPUT, "--%s cannot be %g", option->name, setting->numbers[i]);
  char text[4096];
  size_t used = 0;
  for (size_t i = 0; i < setting->count && used < sizeof text; i++)
    used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", digits_of(setting->numbers[i]).text,
                             i + 1 < setting->count ? "," : unit_si(option->dimension));
  if (used >= sizeof text)
    return error_set(err, STATUS_INPUT, "--%s: there are too many values", option->name);
  return option_apply(option, text, settings, err);
}

static Status apply(const Command *command, const permea_setting *setting, Settings *settings, Error *err) {
  const Option *option = option_find(option_key(setting->name).text, command->groups);
  if (!option) return error_set(err, STATUS_INPUT, "%s has no option '%s'", command->name, setting->name);
  if (!setting->text && setting->numbers && setting->count > 0)
    return apply_numbers(option, setting, settings, err);
  if (!setting->text && option->value)
    return error_set(err, STATUS_INPUT, "--%s needs its value, %s", option->name, option->value);
  return option_apply(option, setting->text, settings, err);
}

static Status apply_all(const Command *command, const permea_options *options, Settings *settings,
                        Error *err) {
  const double threads = options->threads;
  const permea_setting common[] = {{"voxel-size", NULL, &options->voxel_size_m, options->voxel_size_m != 0},
                                   {"pore", NULL, options->pore, options->pore_count},
                                   {"axis", options->axis, NULL, 0},
                                   {"velocity", NULL, options->velocities_m_s, options->velocity_count},
                                   {"tolerance", NULL, &options->tolerance, options->tolerance != 0},
                                   {"out", options->out, NULL, 0},
                                   {"threads", NULL, &threads, threads != 0}};
  for (size_t i = 0; i < sizeof common / sizeof *common; i++)
    if (common[i].text || common[i].count > 0) TRY(apply(command, &common[i], settings, err));
  for (const permea_setting *setting = options->settings; setting && setting->name; setting++)
    TRY(apply(command, setting, settings, err));
  return STATUS_OK;
}

Status request_read(const char *name, const permea_options *options, Job *job, VolumeArray *array,
                    const Command **command, Error *err) {
  *command = name ? command_find(option_key(name).text) : NULL;
  if (!*command)
    return error_set(err, STATUS_INPUT,
                     "there is no command '%s'; give one such as permeability or pressure-drop",
                     name ? name : "");
  job->settings = settings_defaults();
  TRY(read_input(*command, options, &job->settings, array, err));
  TRY(apply_all(*command, options, &job->settings, err));
  job_warn_of_idle_options(job, *command);
  return STATUS_OK;
}
