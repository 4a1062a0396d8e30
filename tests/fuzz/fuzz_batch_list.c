/* Any bytes as a batch list give samples with folders of their own under --out, or a message. */
#include "src/commands/batch_list.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  const FuzzFile file = fuzz_file(bytes, length);
  BatchList list;
  Error err = {""};
  const bool read = succeeded(batch_list_read(file.path, ~0U, &list, NULL, &err), &err);
  for (int i = 0; read && i < list.count; i++) {
    const char *name = list.entries[i].name;
    REQUIRE(*name && *name != '.' && !strchr(name, '/'));
    for (int k = 0; k < i; k++) REQUIRE(strcmp(name, list.entries[k].name) != 0);
    Settings settings = settings_defaults();
    if (succeeded(batch_list_apply(&list, i, &settings, NULL, &err), &err)) REQUIRE(*settings.input);
  }
  batch_list_release(&list);
  close(file.descriptor);
  return 0;
}
