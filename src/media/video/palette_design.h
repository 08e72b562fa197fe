/* Chooses the colours of a palette for a picture that has too many. */
#ifndef MEDIA_VIDEO_PALETTE_DESIGN_H
#define MEDIA_VIDEO_PALETTE_DESIGN_H

#include "media/video/palette.h"

/* Colours are counted and looked up by small cells of the colour cube. */
enum { PALETTE_CELL_SIDE = 4, PALETTE_CELLS = 64 * 64 * 64 };

static inline int palette_cell(int red, int green, int blue)
{
    return (red / PALETTE_CELL_SIDE * 64 + green / PALETTE_CELL_SIDE) * 64 +
           blue / PALETTE_CELL_SIDE;
}

/* Channel 0 is red. */
static inline int palette_channel(uint32_t colour, int channel)
{
    return (int)(colour >> (16 - 8 * channel) & 0xff);
}

int palette_nearest(const struct palette *palette, const uint8_t rgb[3]);

/* At most 255 colours for the opaque pixels, of which there must be some. False: out of memory. */
bool palette_design(struct palette *palette, const AVFrame *rgba);

#endif
