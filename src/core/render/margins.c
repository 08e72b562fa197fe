#include "core/render/margins.h"

#include <string.h>

#include "core/render/painter.h"

/* Notes what the layer covers. Chroma that is subsampled by four may have been copied half a sample
 * early, and then its last sample is repeated to reach the layer's end. */
static void cover(struct sc_painter *painter, const sc_picture *layer, int left, int top)
{
    const struct sc_plane *plane = &painter->plane;
    const int starts[2] = {left, top}, shifts[2] = {plane->shift_x, plane->shift_y};
    int copied[2];
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        int length = sc_length_along(layer, axis), unit = 1 << shifts[axis];
        painter->covered[axis] =
            (struct sc_range){starts[axis] / unit, sc_div_up(starts[axis] + length, unit)};
        copied[axis] = starts[axis] / unit + sc_div_up(length, unit);
    }
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        struct sc_range across = painter->covered[sc_other_axis(axis)];
        for (int x = copied[axis]; x < painter->covered[axis].end; x++)
            for (int y = across.start; y < across.end; y++)
                memcpy(sc_pixel_along(plane, axis, x, y), sc_pixel_along(plane, axis, x - 1, y),
                       (size_t)plane->pixel_size);
    }
}

int sc_paint_margins(struct sc_worker *worker, const sc_picture *result, const sc_picture *layer,
                     int left, int top, bool is_plain)
{
    struct sc_painter painter;
    if (!sc_painter_init(&painter, worker, result))
        return sc_no_memory(worker->context);
    sc_picture place = sc_picture_part(result, left, top, layer->width, layer->height);
    sc_picture_copy(&place, layer);

    const sc_params *params = &worker->context->params;
    enum sc_fill fill = params->fill;
    if (fill == SC_FILL_NONE || fill == SC_FILL_AUTO)
        fill = !sc_picture_is_opaque(layer) ? SC_FILL_TRANSPARENT
               : is_plain                   ? SC_FILL_AUTO
                                            : SC_FILL_BLUR;
    int spare_bits = 16 - result->depth, full = (1 << result->depth) - 1;
    for (int channel = 0; channel < sc_channel_count(result); channel++) {
        bool is_alpha = result->flags & SC_ALPHA && channel == sc_channel_count(result) - 1;
        bool is_chroma = result->colour == SC_YCBCR && channel && !is_alpha;
        bool is_limited =
            result->flags & SC_LIMITED_RANGE && result->colour != SC_RGB && channel == 0;
        painter.plane = sc_picture_channel(result, channel);
        painter.lowest = is_limited ? 16 * SC_LEVEL : 0;
        painter.black = is_chroma ? 128 * SC_LEVEL : painter.lowest;
        painter.highest = is_limited ? 235 * SC_LEVEL : full << spare_bits;
        cover(&painter, layer, left, top);
        if (fill == SC_FILL_TRANSPARENT) {
            sc_paint_flat(&painter, painter.black);
        } else if (fill == SC_FILL_BLUR) {
            sc_paint_blurred(&painter, result, layer, channel, is_alpha);
        } else if (is_alpha) {
            sc_paint_flat(&painter, painter.highest);
        } else if (fill == SC_FILL_COLOUR) {
            int byte = (int)(params->fill_colour >> (16 - 8 * channel) & 255);
            sc_paint_flat(&painter, is_chroma || is_limited
                                        ? byte * SC_LEVEL
                                        : (byte * full + 127) / 255 << spare_bits);
        } else {
            sc_continue_borders(&painter);
        }
    }
    return SC_OK;
}
