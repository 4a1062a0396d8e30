#include "src/output/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embed.h"
#include "io/atomic_file.h"

EMBED(SCRIPT, VIEW_SCRIPT);

#define BLANK "SCENE: dict[str, Any] = "

Status script_write(const char *scene, const char *path, Error *err) {
  const char *value = strstr(SCRIPT, BLANK) + strlen(BLANK), *rest = strchr(value, '\n');
  char *text = NULL;
  if (asprintf(&text, "%.*s%s%.*s", (int)(value - SCRIPT), SCRIPT, scene, (int)(SCRIPT_END - rest - 1),
               rest) < 0)
    return error_memory(err, "view.py");
  const Status status = atomic_write_text(path, text, err);
  free(text);
  return status;
}
