/* Between FFmpeg's frames and the library's pictures, without copying a pixel. */
#ifndef MEDIA_FFMPEG_PIXEL_FORMAT_H
#define MEDIA_FFMPEG_PIXEL_FORMAT_H

#include "media/modules/ffmpeg/ffmpeg.h"
#include "seamcarve.h"

/* All that decides what a frame's bytes mean. */
struct frame_layout {
    int width, height;
    enum AVPixelFormat format; /* never one of the "yuvj" aliases */
    bool full_range;
    enum AVColorSpace matrix;
    AVRational pixel_aspect; /* 0:1 when unknown */
};

/* A layout from what a stream or a frame declares. */
struct frame_layout layout_from_tags(int width, int height, enum AVPixelFormat format,
                                     enum AVColorRange range, enum AVColorSpace matrix);

static inline struct frame_layout layout_of_frame(const AVFrame *frame)
{
    return layout_from_tags(frame->width, frame->height, frame->format, frame->color_range,
                            frame->colorspace);
}

/* What players assume for YCbCr of this size that names no matrix. */
static inline enum AVColorSpace matrix_by_size(int width, int height)
{
    return width >= 1280 || height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

/* What `layout` becomes when converted to `format`. */
struct frame_layout layout_in_format(struct frame_layout layout, enum AVPixelFormat format);

/* The same, for packed RGB of 8 or 16 bits, with the alpha that it has. */
struct frame_layout layout_as_packed_rgb(struct frame_layout layout);

/* The nearest format that an sc_picture can describe: `format` itself if possible.
 * One that is to be transposed must be subsampled alike on both axes. */
enum AVPixelFormat pixel_format_for_carving(enum AVPixelFormat format, bool transposed);

/* For grey or RGB of 8 or 16 bits. */
enum AVPixelFormat pixel_format_of_packed(const sc_picture *picture);

bool pixel_format_has_alpha(enum AVPixelFormat format);

/* These take only formats given by pixel_format_for_carving() or layout_as_packed_rgb(). */
sc_picture picture_shape(const struct frame_layout *layout);
sc_picture picture_of_frame(const AVFrame *frame, const struct frame_layout *layout);
/* Takes `picture`, even when it returns NULL for lack of memory. */
AVFrame *frame_of_picture(sc_picture *picture, enum AVPixelFormat format);
/* Call before giving `frame`, or NULL, to an encoder. One of its threads may free the picture,
 * behind locks that ThreadSanitizer does not see; this tells it that our use came first. */
void frame_hand_over(const AVFrame *frame);

#endif
