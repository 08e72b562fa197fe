#include "media/modules/ffmpeg/pixel_format.h"

#include <libswscale/swscale.h>

#include "core/picture.h"

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define HAPPENS_BEFORE(address) __tsan_release(address)
#define HAPPENS_AFTER(address) __tsan_acquire(address)
#else
#define HAPPENS_BEFORE(address) (void)(address)
#define HAPPENS_AFTER(address) (void)(address)
#endif

static bool is_rgb(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

bool pixel_format_has_alpha(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(format);
    return description->nb_components == 2 || description->nb_components == 4;
}

static enum AVPixelFormat without_range_alias(enum AVPixelFormat format)
{
    static const enum AVPixelFormat aliases[][2] = {
        {AV_PIX_FMT_YUVJ411P, AV_PIX_FMT_YUV411P}, {AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUV420P},
        {AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUV422P}, {AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUV440P},
        {AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUV444P},
    };
    for (size_t i = 0; i < FF_ARRAY_ELEMS(aliases); i++)
        if (format == aliases[i][0])
            return aliases[i][1];
    return format;
}

struct frame_layout layout_from_tags(int width, int height, enum AVPixelFormat format,
                                     enum AVColorRange range, enum AVColorSpace matrix)
{
    const enum AVPixelFormat plain = without_range_alias(format);
    const bool grey = av_pix_fmt_desc_get(format)->nb_components <= 2;
    return (struct frame_layout){
        .width = width,
        .height = height,
        .format = plain,
        .full_range = range == AVCOL_RANGE_JPEG || plain != format || is_rgb(format) ||
                      (grey && range != AVCOL_RANGE_MPEG),
        .matrix = is_rgb(format) ? AVCOL_SPC_RGB : matrix,
        .pixel_aspect = {0, 1},
    };
}

struct frame_layout layout_in_format(struct frame_layout layout, enum AVPixelFormat format)
{
    if (is_rgb(format)) {
        layout.full_range = true;
        layout.matrix = AVCOL_SPC_RGB;
    } else if (is_rgb(layout.format)) {
        layout.full_range = false;
        layout.matrix = AVCOL_SPC_BT709;
    }
    layout.format = format;
    return layout;
}

/* Needs one plane for each channel, of whole native-endian samples. */
static bool can_carve(const AVPixFmtDescriptor *description, bool transposed)
{
    const int depth = description->comp[0].depth;
    const bool big_endian = description->flags & AV_PIX_FMT_FLAG_BE;
    const uint64_t harmless =
        AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA;
    if (description->flags & ~harmless || depth < 8 || depth > 16 ||
        (depth > 8 && big_endian != AV_HAVE_BIGENDIAN))
        return false;
    for (int c = 0; c < description->nb_components; c++) {
        const AVComponentDescriptor *channel = &description->comp[c];
        if (channel->depth != depth || channel->step != (depth + 7) / 8 || channel->shift)
            return false;
    }
    return !transposed || description->log2_chroma_w == description->log2_chroma_h;
}

enum AVPixelFormat pixel_format_for_carving(enum AVPixelFormat format, bool transposed)
{
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(format);
    if (can_carve(description, transposed))
        return format;
    /* Grey with alpha and palettes convert to RGBA exactly; FFmpeg's nearest format might not. */
    if (description->nb_components == 2)
        return description->comp[0].depth > 8 ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_GBRAP;
    if (format == AV_PIX_FMT_PAL8) /* any frame may bring a palette with alpha */
        return AV_PIX_FMT_GBRAP;
    enum AVPixelFormat best = AV_PIX_FMT_NONE;
    for (const AVPixFmtDescriptor *other = NULL; (other = av_pix_fmt_desc_next(other));) {
        const enum AVPixelFormat candidate = av_pix_fmt_desc_get_id(other);
        if (can_carve(other, transposed) && candidate == without_range_alias(candidate) &&
            sws_isSupportedOutput(candidate))
            best = av_find_best_pix_fmt_of_2(best, candidate, format,
                                             pixel_format_has_alpha(format), NULL);
    }
    return best;
}

enum AVPixelFormat pixel_format_of_packed(const sc_picture *picture)
{
    static const enum AVPixelFormat by_depth_and_channels[2][4] = {
        {AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA},
        {AV_PIX_FMT_GRAY16, AV_PIX_FMT_YA16, AV_PIX_FMT_RGB48, AV_PIX_FMT_RGBA64},
    };
    return by_depth_and_channels[picture->depth > 8][sc_channel_count(picture) - 1];
}

struct frame_layout layout_as_packed_rgb(struct frame_layout layout)
{
    sc_picture shape = picture_shape(&layout);
    shape.colour = SC_RGB;
    return layout_in_format(layout, pixel_format_of_packed(&shape));
}

sc_picture picture_shape(const struct frame_layout *layout)
{
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(layout->format);
    return (sc_picture){
        .width = layout->width,
        .height = layout->height,
        .colour = is_rgb(layout->format)            ? SC_RGB
                  : description->nb_components <= 2 ? SC_GREY
                                                    : SC_YCBCR,
        .flags =
            (av_pix_fmt_count_planes(layout->format) < description->nb_components ? SC_PACKED : 0) |
            (pixel_format_has_alpha(layout->format) ? SC_ALPHA : 0) |
            (layout->full_range ? 0 : SC_LIMITED_RANGE),
        .depth = description->comp[0].depth,
        .chroma_shift_x = description->log2_chroma_w,
        .chroma_shift_y = description->log2_chroma_h,
    };
}

sc_picture picture_of_frame(const AVFrame *frame, const struct frame_layout *layout)
{
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(layout->format);
    sc_picture picture = picture_shape(layout);
    for (int c = 0; c < sc_plane_count(&picture); c++) {
        picture.plane[c] = frame->data[description->comp[c].plane];
        picture.stride[c] = frame->linesize[description->comp[c].plane];
    }
    return picture;
}

void frame_hand_over(const AVFrame *frame)
{
    if (frame && frame->buf[0])
        HAPPENS_BEFORE(frame->buf[0]->data);
}

static void release_picture(void *picture, uint8_t *pixels)
{
    HAPPENS_AFTER(pixels);
    sc_picture_free(picture);
}

AVFrame *frame_of_picture(sc_picture *picture, enum AVPixelFormat format)
{
    AVFrame *frame = av_frame_alloc();
    if (frame)
        frame->buf[0] =
            av_buffer_create(picture->plane[0], (size_t)(picture->stride[0] * picture->height),
                             release_picture, picture, 0);
    if (!frame || !frame->buf[0]) {
        av_frame_free(&frame);
        sc_picture_free(picture);
        return NULL;
    }
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(format);
    for (int c = 0; c < sc_plane_count(picture); c++) {
        frame->data[description->comp[c].plane] = picture->plane[c];
        frame->linesize[description->comp[c].plane] = (int)picture->stride[c];
    }
    frame->width = picture->width;
    frame->height = picture->height;
    frame->format = format;
    return frame;
}
