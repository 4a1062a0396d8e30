/* Writes a colour picture as PNG. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* `rgb` holds three bytes a pixel, top row first. The file appears whole or not at all. */
Status png_write_rgb(const char *path, int width, int height, const uint8_t *rgb, Error *err);
