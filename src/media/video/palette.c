#include "media/video/palette.h"

#include <string.h>

#include <libavutil/intreadwrite.h>

#include "media/video/frame.h"
#include "media/video/palette_design.h"

#define OPAQUE 0xff000000u

static bool has_transparent_pixel(const AVFrame *rgba)
{
    for (int y = 0; y < rgba->height; y++)
        for (int x = 0; x < rgba->width; x++)
            if (frame_rgba_at(rgba, x, y)[3] < PALETTE_LEAST_OPAQUE)
                return true;
    return false;
}

/* Indexes the opaque pixels, unless they have more than `room` colours. `indexed` may be NULL. */
static bool index_exactly(struct palette *palette, AVFrame *indexed, const AVFrame *rgba, int room)
{
    enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };
    uint32_t slot_colour[SLOTS] = {0};
    uint8_t slot_index[SLOTS] = {0};
    struct palette found = {0};
    for (int y = 0; y < rgba->height; y++) {
        for (int x = 0; x < rgba->width; x++) {
            const uint8_t *pixel = frame_rgba_at(rgba, x, y);
            if (pixel[3] < PALETTE_LEAST_OPAQUE)
                continue;
            const uint32_t colour = OPAQUE | AV_RB24(pixel);
            uint32_t slot = colour * 2654435761u >> (32 - SLOT_BITS);
            while (slot_colour[slot] && slot_colour[slot] != colour)
                slot = (slot + 1) % SLOTS;
            if (!slot_colour[slot]) {
                if (found.count == room)
                    return false;
                slot_index[slot] = (uint8_t)found.count;
                slot_colour[slot] = found.colours[found.count++] = colour;
            }
            if (indexed)
                frame_row(indexed, 0, y)[x] = slot_index[slot];
        }
    }
    *palette = found;
    return true;
}

bool palette_is_enough(const AVFrame *rgba, bool needs_transparent)
{
    const int room = AVPALETTE_COUNT - (needs_transparent || has_transparent_pixel(rgba));
    return index_exactly(&(struct palette){0}, NULL, rgba, room);
}

/* The nearest entry for each cell of the colour cube, found when it is first asked for. */
struct nearest_cache {
    const struct palette *palette;
    uint16_t *entry_plus_one;
};

static int nearest_entry(struct nearest_cache *cache, const int rgb[3])
{
    uint16_t *known = &cache->entry_plus_one[palette_cell(rgb[0], rgb[1], rgb[2])];
    if (!*known) {
        uint8_t centre[3];
        for (int c = 0; c < 3; c++)
            centre[c] = (uint8_t)(rgb[c] - rgb[c] % PALETTE_CELL_SIDE + PALETTE_CELL_SIDE / 2);
        *known = (uint16_t)(palette_nearest(cache->palette, centre) + 1);
    }
    return *known - 1;
}

/* Bayer's 8 by 8 matrix: 0 to 63. */
static int dither_threshold(int x, int y)
{
    int threshold = 0;
    for (int bit = 0; bit < 3; bit++)
        threshold = threshold << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return threshold;
}

/* Mixes the nearest entry with one on the far side of the pixel, in a fixed pattern. Diffusing the
 * error instead would let any change stir all the pixels after it. */
static int dithered_entry(struct nearest_cache *cache, const uint8_t *pixel, int threshold)
{
    const uint32_t *colours = cache->palette->colours;
    const int near = nearest_entry(cache, (const int[]){pixel[0], pixel[1], pixel[2]});
    int error[3], far = near;
    for (int c = 0; c < 3; c++)
        error[c] = pixel[c] - palette_channel(colours[near], c);
    for (int reach = 1; reach <= 4 && far == near; reach *= 2) {
        int beyond[3];
        for (int c = 0; c < 3; c++)
            beyond[c] = av_clip_uint8(pixel[c] + reach * error[c]);
        far = nearest_entry(cache, beyond);
    }
    int along = 0, length = 0;
    for (int c = 0; c < 3; c++) {
        const int step = palette_channel(colours[far], c) - palette_channel(colours[near], c);
        along += step * error[c];
        length += step * step;
    }
    return along * 128 > length * (2 * threshold + 1) ? far : near;
}

static bool index_by_dithering(struct palette *palette, AVFrame *indexed, const AVFrame *rgba)
{
    struct nearest_cache cache = {palette, av_calloc(PALETTE_CELLS, sizeof(uint16_t))};
    const bool ready = cache.entry_plus_one && palette_design(palette, rgba);
    for (int y = 0; ready && y < rgba->height; y++)
        for (int x = 0; x < rgba->width; x++)
            if (frame_rgba_at(rgba, x, y)[3] >= PALETTE_LEAST_OPAQUE)
                frame_row(indexed, 0, y)[x] = (uint8_t)dithered_entry(
                    &cache, frame_rgba_at(rgba, x, y), dither_threshold(x, y));
    av_free(cache.entry_plus_one);
    return ready;
}

AVFrame *palette_apply(struct palette *palette, const AVFrame *rgba, bool needs_transparent)
{
    AVFrame *indexed;
    if (frame_new(&indexed, rgba->width, rgba->height, AV_PIX_FMT_PAL8) < 0)
        return NULL;
    const bool transparent = has_transparent_pixel(rgba);
    const int room = AVPALETTE_COUNT - (transparent || needs_transparent);
    if (!index_exactly(palette, indexed, rgba, room) &&
        !index_by_dithering(palette, indexed, rgba)) {
        av_frame_free(&indexed);
        return NULL;
    }
    for (int y = 0; transparent && y < rgba->height; y++)
        for (int x = 0; x < rgba->width; x++)
            if (frame_rgba_at(rgba, x, y)[3] < PALETTE_LEAST_OPAQUE)
                frame_row(indexed, 0, y)[x] = (uint8_t)palette->count;

    /* FFmpeg takes the least opaque entry for the transparent one, so the spare ones are opaque. */
    for (int i = palette->count; i < AVPALETTE_COUNT; i++)
        palette->colours[i] = i == palette->count && room < AVPALETTE_COUNT ? 0 : OPAQUE;
    memcpy(indexed->data[1], palette->colours, AVPALETTE_SIZE);
    return indexed;
}
