#include "media/modules/ffmpeg/input/preparer.h"

#include "media/convert.h"
#include "media/crop.h"
#include "media/modules/ffmpeg/captions.h"
#include "media/modules/ffmpeg/input/fields.h"
#include "media/modules/ffmpeg/pixel_format.h"

/* Where a rectangle begins along one axis of a plane. */
struct offset {
    int whole;
    unsigned fraction, shift; /* of a sample, in units of 1 >> shift */
};

static struct offset offset_of(int pixels, int shift)
{
    return (struct offset){pixels >> shift, (unsigned)pixels % (1u << shift), (unsigned)shift};
}

static unsigned blend(unsigned near, unsigned far, struct offset offset)
{
    return near * ((1u << offset.shift) - offset.fraction) + far * offset.fraction;
}

/* Inlined for each depth. */
static inline void shift_chroma(const sc_picture *target, const sc_picture *source, int plane,
                                struct pixel_rect rect, int depth)
{
    const struct offset across = offset_of(rect.x, source->chroma_shift_x);
    const struct offset down = offset_of(rect.y, source->chroma_shift_y);
    const unsigned shift = across.shift + down.shift;
    const int last_x = sc_picture_plane(source, plane).width - 1;
    const int last_y = sc_picture_plane(source, plane).height - 1;
    const int width = sc_picture_plane(target, plane).width;
    for (int y = 0; y < sc_picture_plane(target, plane).height; y++) {
        const uint8_t *upper = sc_picture_row(source, plane, down.whole + y);
        const uint8_t *lower = sc_picture_row(source, plane, FFMIN(down.whole + y + 1, last_y));
        uint8_t *row = sc_picture_row(target, plane, y);
        for (int x = 0; x < width; x++) {
            const int left = across.whole + x, right = FFMIN(left + 1, last_x);
            const unsigned sum = blend(
                blend(sample_get(upper, depth, left), sample_get(upper, depth, right), across),
                blend(sample_get(lower, depth, left), sample_get(lower, depth, right), across),
                down);
            sample_set(row, depth, x, (sum + (1u << shift) / 2) >> shift);
        }
    }
}

static sc_picture *copy_with_shifted_chroma(const sc_picture *whole, struct pixel_rect rect)
{
    const sc_picture part = picture_part(whole, rect);
    sc_picture *copy;
    if (sc_picture_alloc(&copy, &part) != SC_OK)
        return NULL;
    for (int plane = 0; plane < sc_plane_count(copy); plane++) {
        if (plane != 1 && plane != 2)
            for (int y = 0; y < rect.height; y++)
                memcpy(sc_picture_row(copy, plane, y), sc_picture_row(&part, plane, y),
                       (size_t)rect.width * (size_t)sc_pixel_size(copy));
        else if (copy->depth > 8)
            shift_chroma(copy, whole, plane, rect, 16);
        else
            shift_chroma(copy, whole, plane, rect, 8);
    }
    return copy;
}

/* Takes `frame`, and gives NULL when out of memory. Pixels are copied only where the rectangle
 * begins inside a sample of chroma, which is then interpolated so as to stay with its luma. */
static AVFrame *frame_crop(AVFrame *frame, const struct frame_layout *layout,
                           struct pixel_rect rect)
{
    const sc_picture whole = picture_of_frame(frame, layout);
    if (offset_of(rect.x, whole.chroma_shift_x).fraction ||
        offset_of(rect.y, whole.chroma_shift_y).fraction) {
        sc_picture *copy = copy_with_shifted_chroma(&whole, rect);
        av_frame_free(&frame);
        return copy ? frame_of_picture(copy, layout->format) : NULL;
    }
    const sc_picture part = picture_part(&whole, rect);
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(layout->format);
    for (int channel = 0; channel < description->nb_components; channel++)
        frame->data[description->comp[channel].plane] = part.plane[channel];
    frame->width = rect.width;
    frame->height = rect.height;
    return frame;
}

int preparer_open(struct preparer *preparer, struct video_input *input, const AVFrame *first_frame)
{
    struct video_coding *coding = &input->coding;
    preparer->input = input;
    if (first_frame && coding_complete(coding, first_frame) < 0)
        return fail_no_memory(input->reporter);
    preparer->stored_order = coding_has_fields(coding) ? coding->field_order : AV_FIELD_PROGRESSIVE;
    if (!coding_has_fields(coding))
        return 0;

    /* A quarter turn would make columns of the fields, which no format can say. */
    preparer->keeps_fields = !input->orientation.transpose;
    const bool mirror_swaps_fields = input->orientation.mirror_y && input->stored.height % 2 == 0;
    const bool crop_swaps_fields = input->source->crop.kept.y % 2;
    if (!preparer->keeps_fields)
        coding->field_order = AV_FIELD_PROGRESSIVE;
    else if (mirror_swaps_fields != crop_swaps_fields)
        coding->field_order = coding->field_order == AV_FIELD_TT ? AV_FIELD_BB : AV_FIELD_TT;
    return 0;
}

static int check_size(struct preparer *preparer, const AVFrame *frame)
{
    const struct video_input *input = preparer->input;
    if (frame->width == input->stored.width && frame->height == input->stored.height)
        return 0;
    if (source_check_size(input->source, frame->width, frame->height))
        return -1;
    if (!preparer->warned_of_size)
        reporter_log(input->reporter, SC_LOG_WARNING,
                     "its size changes to %dx%d; such frames are scaled to %dx%d first",
                     frame->width, frame->height, input->stored.width, input->stored.height);
    preparer->warned_of_size = true;
    return 0;
}

/* Some codecs flag each frame, and may mix kinds; for others only the container knows. */
static enum AVFieldOrder order_of(struct preparer *preparer, const AVFrame *frame)
{
    const enum AVFieldOrder declared = compat_field_order(frame);
    preparer->frames_declare_fields |= declared != AV_FIELD_PROGRESSIVE;
    return preparer->frames_declare_fields ? declared : preparer->stored_order;
}

/* Takes `frame`, which is NULL if there was no memory for it. */
static int make_upright(struct preparer *preparer, AVFrame *frame,
                        const struct frame_layout *layout, AVFrame **out)
{
    const struct video_input *input = preparer->input;
    const int status =
        frame ? scaler_conform(&preparer->scaler, &frame, layout, &input->stored) : AVERROR(ENOMEM);
    if (status < 0) {
        av_frame_free(&frame);
        if (status == AVERROR(ENOMEM))
            return fail_no_memory(input->reporter);
        fail_input(input->reporter, "cannot convert %s frames: %s",
                   av_get_pix_fmt_name(layout->format), av_err2str(status));
        return -1;
    }
    if (orientation_is_upright(input->orientation)) {
        *out = frame;
        return 0;
    }

    /* The pixels are turned, not the tag kept, because some containers have no such tag. */
    const sc_picture stored = picture_of_frame(frame, &input->stored);
    sc_picture *upright = orientation_apply(&stored, input->orientation);
    av_frame_free(&frame);
    if (!upright || !(*out = frame_of_picture(upright, input->upright.format)))
        return fail_no_memory(input->reporter);
    return 0;
}

/* Likewise. */
static int make_picture(struct preparer *preparer, AVFrame *frame,
                        const struct frame_layout *layout, AVFrame **out)
{
    const struct video_input *input = preparer->input;
    if (make_upright(preparer, frame, layout, out))
        return -1;
    if (!crop_keeps_all(&input->source->crop) &&
        !(*out = frame_crop(*out, &input->upright, input->source->crop.kept)))
        return fail_no_memory(input->reporter);
    return 0;
}

static struct frame_layout layout_of(const AVFrame *frame)
{
    return layout_from_tags(frame->width, frame->height, frame->format, frame->color_range,
                            frame->colorspace);
}

int preparer_make_upright(struct preparer *preparer, AVFrame **frame)
{
    AVFrame *stored = *frame;
    *frame = NULL;
    const struct frame_layout layout = layout_of(stored);
    if (!source_check_size(preparer->input->source, layout.width, layout.height))
        return make_upright(preparer, stored, &layout, frame);
    av_frame_free(&stored);
    return -1;
}

static int split_fields(struct preparer *preparer, const AVFrame *frame, enum AVFieldOrder order,
                        const struct frame_layout *layout, AVFrame *pictures[2])
{
    const enum field first = first_field(order);
    if (make_picture(preparer, field_expand(frame, first), layout, &pictures[0]))
        return -1;
    if (preparer->keeps_fields)
        return make_picture(preparer, field_expand(frame, other_field(first)), layout,
                            &pictures[1]);
    if (!preparer->warned_of_fields)
        reporter_log(preparer->input->reporter, SC_LOG_WARNING, "is %s, so it is deinterlaced",
                     preparer->stored_order == AV_FIELD_PROGRESSIVE ? "interlaced only in part"
                                                                    : "interlaced and turned");
    preparer->warned_of_fields = true;
    return 0;
}

int preparer_convert(struct preparer *preparer, AVFrame *frame, AVFrame *pictures[2])
{
    pictures[0] = pictures[1] = NULL;
    const struct frame_layout layout = layout_of(frame);
    const enum AVFieldOrder order = order_of(preparer, frame);
    AVBufferRef *captions = captions_take(frame);
    int status = check_size(preparer, frame);
    if (status || order != AV_FIELD_PROGRESSIVE) {
        status = status ? status : split_fields(preparer, frame, order, &layout, pictures);
        av_frame_free(&frame);
    } else {
        status = make_picture(preparer, frame, &layout, &pictures[0]);
        if (!status && preparer->keeps_fields && !(pictures[1] = av_frame_clone(pictures[0])))
            status = fail_no_memory(preparer->input->reporter);
    }
    if (!status && captions_append(pictures[0], captions) < 0)
        status = fail_no_memory(preparer->input->reporter);
    av_buffer_unref(&captions);
    for (int i = 0; status && i < 2; i++)
        av_frame_free(&pictures[i]);
    return status;
}

void preparer_close(struct preparer *preparer)
{
    scaler_release(&preparer->scaler);
}
