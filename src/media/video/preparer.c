#include "media/video/preparer.h"

#include "media/video/fields.h"
#include "media/video/frame_crop.h"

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
        return status == AVERROR(ENOMEM)
                   ? fail_no_memory(input->reporter)
                   : fail_input(input->reporter, "cannot convert %s frames: %s",
                                av_get_pix_fmt_name(layout->format), av_err2str(status));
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
    int status = check_size(preparer, frame);
    if (status || order != AV_FIELD_PROGRESSIVE) {
        status = status ? status : split_fields(preparer, frame, order, &layout, pictures);
        av_frame_free(&frame);
    } else {
        status = make_picture(preparer, frame, &layout, &pictures[0]);
        if (!status && preparer->keeps_fields && !(pictures[1] = av_frame_clone(pictures[0])))
            status = fail_no_memory(preparer->input->reporter);
    }
    if (status)
        av_frame_free(&pictures[0]);
    return status;
}

void preparer_close(struct preparer *preparer)
{
    scaler_release(&preparer->scaler);
}
