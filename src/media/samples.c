#include "media/samples.h"

void samples_unpremultiply(sc_picture *picture)
{
    const int channels = picture_channels(picture), depth = picture->depth;
    const unsigned opaque = (1u << depth) - 1;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = picture_row(picture, 0, y);
        for (int pixel = 0; pixel < picture->width * channels; pixel += channels) {
            const unsigned alpha = sample_get(row, depth, pixel + channels - 1);
            if (!alpha || alpha == opaque)
                continue;
            for (int i = pixel; i < pixel + channels - 1; i++) {
                const unsigned straight = (sample_get(row, depth, i) * opaque + alpha / 2) / alpha;
                sample_set(row, depth, i, straight < opaque ? straight : opaque);
            }
        }
    }
}

bool samples_are_bilevel(const sc_picture *picture)
{
    if (picture_channels(picture) != 1 || picture->depth != 8)
        return false;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *row = picture_row(picture, 0, y);
        for (int x = 0; x < picture->width; x++)
            if (row[x] != 0 && row[x] != UINT8_MAX)
                return false;
    }
    return true;
}
