#include "core/render/margins.h"

static unsigned flat_value(const sc_picture *shape, const sc_params *params, int channel)
{
    unsigned full = (1u << shape->depth) - 1;
    if (shape->flags & SC_ALPHA && channel == sc_channel_count(shape) - 1)
        return params->fill == SC_FILL_TRANSPARENT ? 0 : full;
    unsigned value = params->fill_colour >> (16 - 8 * channel) & 255;
    bool is_chroma = shape->colour == SC_YCBCR && channel;
    return is_chroma || shape->flags & SC_LIMITED_RANGE ? value << (shape->depth - 8)
                                                        : (value * full + 127) / 255;
}

int sc_paint_margins(struct sc_worker *worker, const sc_picture *result, const sc_picture *layer,
                     int left, int top, bool is_plain)
{
    (void)is_plain;
    for (int channel = 0; channel < sc_channel_count(result); channel++) {
        struct sc_plane plane = sc_picture_channel(result, channel);
        unsigned value = flat_value(result, &worker->context->params, channel);
        for (int y = 0; y < plane.height; y++)
            for (int x = 0; x < plane.width; x++)
                sc_set_sample_at(sc_pixel_along(&plane, SC_AXIS_WIDTH, x, y), value,
                                 result->depth > 8);
    }
    sc_picture covered = sc_picture_part(result, left, top, layer->width, layer->height);
    sc_picture_copy(&covered, layer);
    return SC_OK;
}
