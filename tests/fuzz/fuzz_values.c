/* Any text as the value of every option: quantities, lists, shapes, ranges and choices. A quantity that is
 * accepted is finite, and a range lies within the volume. */
#include <math.h>

#include "src/options/options.h"
#include "tests/fuzz/fuzz.h"

static void check_range(Box request) {
  const int64_t size[3] = {7, 300, SIDE_LIMIT};
  Error err = {""};
  Box box;
  if (!succeeded(box_resolve(request, size, &box, &err), &err)) return;
  for (int axis = 0; axis < 3; axis++)
    REQUIRE(box.begin[axis] >= 0 && box.begin[axis] < box.end[axis] && box.end[axis] <= size[axis]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  char *text = fuzz_text(bytes, length);
  Settings settings = settings_defaults();
  for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
    Error err = {""};
    if (!succeeded(option_apply(option, text, &settings, &err), &err)) continue;
    const void *value = (const char *)&settings + option->offset;
    if (option->parse == parse_quantity) REQUIRE(isfinite(*(const double *)value));
    for (int i = 0; option->parse == parse_list && i < ((const List *)value)->count; i++)
      REQUIRE(isfinite(((const List *)value)->values[i]));
  }
  check_range(settings.sample.scan.crop);
  free(text);
  return 0;
}
