/* view.py, which is built into the program. */
#pragma once

#include "base/error.h"

/* Writes it with `scene`, a Python literal, as the value of its SCENE. */
Status script_write(const char *scene, const char *path, Error *err);
