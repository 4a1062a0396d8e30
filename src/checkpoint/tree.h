/* The small values of a checkpoint, in nested JSON objects. A path is their keys, joined by slashes. */
#pragma once

#include <jansson.h>

#include "src/solver/checkpointer.h"

/* NULL if there is nothing at the path. */
json_t *tree_get(json_t *tree, const char *path);
void tree_remove(json_t *tree, const char *path);

/* These save or load as CheckpointerCalls describes. Numbers come back to the bit, and text to the byte. */
void tree_numbers(json_t *tree, const Archive *at, double *values, int64_t count);
char *tree_text(json_t *tree, const Archive *at, const char *text);
