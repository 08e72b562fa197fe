#include "core/picture.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/buffer.h"

static const char *reserved_fault(const sc_picture *picture)
{
    return sc_is_zeroed(picture->reserved, sizeof picture->reserved)
               ? NULL
               : "the picture was not zeroed, or needs a newer libseamcarve";
}

const char *sc_shape_fault(const sc_picture *shape)
{
    if (shape->width < 1 || shape->height < 1)
        return "the picture is empty";
    if (shape->width > SC_MAX_SIDE || shape->height > SC_MAX_SIDE)
        return "a side of the picture is too long";
    if ((uint64_t)shape->width * (uint64_t)shape->height > SIZE_MAX / 64)
        return "the picture is too large for this machine";
    if (shape->depth < 8 || shape->depth > 16)
        return "the depth is not 8 to 16 bits";
    if ((unsigned)shape->colour > SC_YCBCR)
        return "unknown colour model";
    if (shape->flags & ~(unsigned)(SC_ALPHA | SC_PACKED | SC_LIMITED_RANGE | SC_BGR))
        return "unknown picture flags";
    if (shape->flags & SC_BGR && shape->colour != SC_RGB)
        return "only RGB can be in the order BGR";
    unsigned most = shape->colour == SC_YCBCR && !(shape->flags & SC_PACKED) ? 2 : 0;
    if ((unsigned)shape->chroma_shift_x > most || (unsigned)shape->chroma_shift_y > most)
        return "impossible chroma subsampling";
    return reserved_fault(shape);
}

const char *sc_frame_fault(const sc_picture *frame, const sc_picture *shape)
{
    if (frame->width != shape->width || frame->height != shape->height)
        return "the frame's size is not the stream's";
    if (frame->colour != shape->colour || frame->flags != shape->flags ||
        frame->depth != shape->depth || frame->chroma_shift_x != shape->chroma_shift_x ||
        frame->chroma_shift_y != shape->chroma_shift_y)
        return "the frame's format is not the stream's";
    for (int i = 0; i < sc_plane_count(frame); i++) {
        struct sc_plane plane = sc_picture_plane(frame, i);
        if (!plane.data)
            return "a plane is missing";
        if (llabs(plane.stride) < (long long)plane.width * plane.pixel_size)
            return "a stride is shorter than its row";
        if (((uintptr_t)plane.data | (uintptr_t)plane.stride) % (unsigned)sc_sample_size(frame))
            return "16-bit samples are at odd addresses";
    }
    return reserved_fault(frame);
}

sc_picture sc_shape_resized(const sc_picture *shape, int width, int height)
{
    sc_picture resized = *shape;
    resized.width = width;
    resized.height = height;
    return resized;
}

sc_picture sc_shape_transposed(const sc_picture *shape)
{
    return (sc_picture){
        .width = shape->height,
        .height = shape->width,
        .colour = shape->colour,
        .flags = shape->flags,
        .depth = shape->depth,
        .chroma_shift_x = shape->chroma_shift_y,
        .chroma_shift_y = shape->chroma_shift_x,
    };
}

size_t sc_picture_lay_out(sc_picture *picture, void *memory)
{
    size_t size = 0;
    memset(picture->plane, 0, sizeof picture->plane);
    memset(picture->stride, 0, sizeof picture->stride);
    for (int i = 0; i < sc_plane_count(picture); i++) {
        struct sc_plane plane = sc_picture_plane(picture, i);
        size_t stride = sc_round_up((size_t)plane.width * plane.pixel_size, SC_ALIGN);
        /* With such a stride the pixels of a column would compete for a few cache sets. */
        if (stride % 1024 == 0)
            stride += SC_ALIGN;
        picture->stride[i] = (ptrdiff_t)stride;
        picture->plane[i] = memory ? (uint8_t *)memory + size : NULL;
        size += stride * plane.height;
    }
    return size;
}

sc_picture sc_picture_part(const sc_picture *picture, int x, int y, int width, int height)
{
    sc_picture part = sc_shape_resized(picture, width, height);
    for (int i = 0; i < sc_plane_count(picture); i++) {
        struct sc_plane plane = sc_picture_plane(picture, i);
        part.plane[i] = sc_plane_row(&plane, y >> plane.shift_y) +
                        (ptrdiff_t)(x >> plane.shift_x) * plane.pixel_size;
    }
    return part;
}

void sc_picture_copy(const sc_picture *target, const sc_picture *source)
{
    for (int i = 0; i < sc_plane_count(source); i++) {
        struct sc_plane from = sc_picture_plane(source, i), to = sc_picture_plane(target, i);
        for (int y = 0; y < from.height; y++)
            memcpy(sc_plane_row(&to, y), sc_plane_row(&from, y),
                   (size_t)from.width * from.pixel_size);
    }
}

bool sc_picture_is_opaque(const sc_picture *picture)
{
    if (!(picture->flags & SC_ALPHA))
        return true;
    struct sc_plane alpha = sc_picture_channel(picture, sc_channel_count(picture) - 1);
    unsigned full = (1u << picture->depth) - 1, common = full;
    for (int y = 0; y < alpha.height && common == full; y++)
        for (int x = 0; x < alpha.width; x++)
            common &=
                sc_sample_at(sc_plane_row(&alpha, y) + x * alpha.pixel_size, picture->depth > 8);
    return common == full;
}
