#include "src/report/picture.h"

#include <math.h>
#include <nettle/base64.h>
#include <png.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"

enum { STOPS = 6, SHADES = 128 };

unsigned palette_colour(Palette palette, double share) {
  static const unsigned COLOURS[][STOPS] = {
      [PALETTE_SPEED] = {0x2a0a4e, 0x3c4489, 0x27788e, 0x22a785, 0x7ad151, 0xfbe723},
      [PALETTE_PRESSURE] = {0x140b6e, 0x66139f, 0xb02d8e, 0xe16462, 0xfba338, 0xf7e53a}};
  /* Few shades, which the eye cannot tell from many, make a smaller file. */
  const double place = round(clamp(share, 0, 1) * SHADES) / SHADES * (STOPS - 1);
  const int stop = (int)fmin(place, STOPS - 2);
  unsigned colour = 0;
  for (int shift = 0; shift < 24; shift += 8) {
    const double below = COLOURS[palette][stop] >> shift & 255,
                 above = COLOURS[palette][stop + 1] >> shift & 255;
    colour |= (unsigned)lround(below + (above - below) * (place - stop)) << shift;
  }
  return colour;
}

static void fill_rgb(const png_image *image, Painter *colour, const void *context, uint8_t *byte) {
  for (int row = 0; row < (int)image->height; row++)
    for (int column = 0; column < (int)image->width; column++) {
      const unsigned pixel = colour(context, column, row);
      for (int shift = 16; shift >= 0; shift -= 8) *byte++ = (uint8_t)(pixel >> shift);
    }
}

static char *address_of(const uint8_t *png, size_t length) {
  static const char LEAD[] = "data:image/png;base64,";
  char *address = calloc(sizeof LEAD + BASE64_ENCODE_RAW_LENGTH(length), 1);
  if (address) base64_encode_raw(stpcpy(address, LEAD), length, png);
  return address;
}

char *picture_address(int width, int height, Painter *colour, const void *context) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)width,
                     .height = (png_uint_32)height,
                     .format = PNG_FORMAT_RGB};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  uint8_t *rgb = malloc(PNG_IMAGE_SIZE(image)), *png = malloc(length);
  char *address = NULL;
  if (rgb && png) {
    fill_rgb(&image, colour, context, rgb);
    if (png_image_write_to_memory(&image, png, &length, 0, rgb, 0, NULL)) address = address_of(png, length);
  }
  free(rgb);
  free(png);
  return address;
}

static unsigned bar_colour(const void *palette, int column, int row) {
  (void)column;
  return palette_colour(*(const Palette *)palette, 1 - (double)row / SHADES);
}

char *picture_bar(Palette palette) {
  return picture_address(1, SHADES + 1, bar_colour, &palette);
}
