/* Pictures within the report, and their colours. */
#pragma once

typedef enum { PALETTE_SPEED, PALETTE_PRESSURE } Palette;

/* As 0xRRGGBB, for a share from 0 to 1. Lightness rises with it, so that a grey print keeps the order. */
unsigned palette_colour(Palette palette, double share);

/* The colour of a pixel. Rows count from the top. */
typedef unsigned Painter(const void *context, int column, int row);

/* A PNG as a data address, for the caller to free; NULL if memory runs out. */
char *picture_address(int width, int height, Painter *colour, const void *context);

/* The same for a colour bar that rises upwards. */
char *picture_bar(Palette palette);
