#include "media/modules/ffmpeg/input/preparer.h"

#include "media/modules/ffmpeg/frame.h"
#include "media/modules/ffmpeg/input/fields.h"
#include "media/modules/ffmpeg/input/geometry.h"

int preparer_open(struct preparer *preparer, struct video_input *input, const AVFrame *first_frame)
{
    struct video_coding *coding = &input->coding;
    preparer->input = input;
    if (first_frame && coding_complete(coding, first_frame) < 0)
        return fail_no_memory(input->reporter);
    preparer->stored_order = coding_has_fields(coding) ? coding->field_order : AV_FIELD_PROGRESSIVE;
    if (!coding_has_fields(coding))
        return 0;

    /* A quarter turn would make the fields into columns, which no format can signal. */
    preparer->keeps_fields = !input->orientation.transpose;
    const bool mirror_swaps_fields = input->orientation.mirror_y && input->stored.height % 2 == 0;
    const bool crop_swaps_fields = (input->aperture.y + input->source->crop.kept.y) % 2;
    if (!preparer->keeps_fields)
        coding->field_order = AV_FIELD_PROGRESSIVE;
    else if (mirror_swaps_fields != crop_swaps_fields)
        coding->field_order = coding->field_order == AV_FIELD_TT ? AV_FIELD_BB : AV_FIELD_TT;
    return 0;
}

/* Notes a frame's orientation and pixel aspect, which the copies of its fields will lack. */
static int follow_frame(struct preparer *preparer, const AVFrame *frame)
{
    /* H.264 and HEVC may attach a rotation to one frame that holds until the next key frame. */
    const struct side_data matrix = frame_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (matrix.size || compat_is_key_frame(frame)) {
        preparer->has_own_orientation = matrix.size;
        preparer->own_orientation = orientation_from_matrix(matrix);
    }
    /* The container may override the frames' pixel aspect, so only a change in it counts. */
    if (frame->sample_aspect_ratio.num > 0 && frame->sample_aspect_ratio.den > 0)
        preparer->pixel_aspect = frame->sample_aspect_ratio;
    const AVRational probed = preparer->input->stream->codecpar->sample_aspect_ratio;
    if (!preparer->usual_pixel_aspect.num && preparer->pixel_aspect.num)
        preparer->usual_pixel_aspect = probed.num > 0 ? probed : preparer->pixel_aspect;
    return source_check_size(preparer->input->source, frame->width, frame->height);
}

static double value_or_square(AVRational pixel_aspect)
{
    return pixel_aspect.num > 0 && pixel_aspect.den > 0 ? av_q2d(pixel_aspect) : 1;
}

/* The aspect ratio of an upright frame, measured in pixels of the video's usual shape. */
static double shape_of(const struct preparer *preparer, const struct frame_layout *layout,
                       struct orientation orientation)
{
    const struct video_input *input = preparer->input;
    const double usual = value_or_square(input->upright.pixel_aspect);
    const double stored = (input->orientation.transpose ? 1 / usual : usual) *
                          value_or_square(preparer->pixel_aspect) /
                          value_or_square(preparer->usual_pixel_aspect);
    return (orientation.transpose ? 1 / stored : stored) / usual * layout->width / layout->height;
}

static int fit(struct preparer *preparer, AVFrame **frame, const struct frame_layout *layout,
               struct orientation orientation)
{
    const struct video_input *input = preparer->input;
    const struct frame_layout *canvas = &input->upright;
    const struct pixel_rect place =
        letterbox_place(canvas, shape_of(preparer, layout, orientation));
    const bool fills = place.width == canvas->width && place.height == canvas->height;
    const bool same_size = layout->width == canvas->width && layout->height == canvas->height;
    if (!preparer->warned_of_shape && !(fills && same_size)) {
        reporter_log(
            input->reporter, SC_LOG_WARNING,
            "its %s changes to %dx%d; such frames are %s %dx%d first", same_size ? "shape" : "size",
            same_size ? place.width : layout->width, same_size ? place.height : layout->height,
            fills ? "scaled to" : "put between black bars in", canvas->width, canvas->height);
        preparer->warned_of_shape = true;
    }
    return letterbox_fit(&preparer->fitter, frame, layout, canvas, place);
}

/* Replaces *frame, which is NULL if there was no memory for it. */
static int make_upright(struct preparer *preparer, AVFrame **frame,
                        const struct frame_layout *decoded)
{
    const struct video_input *input = preparer->input;
    const struct orientation orientation =
        preparer->has_own_orientation ? preparer->own_orientation : input->orientation;
    struct frame_layout layout = input->stored;
    layout.width = decoded->width;
    layout.height = decoded->height;
    layout.format = pixel_format_for_carving(layout.format, orientation.transpose);
    int status =
        *frame ? scaler_conform(&preparer->scaler, frame, decoded, &layout) : AVERROR(ENOMEM);
    if (status >= 0 && layout.width == input->coded_width && layout.height == input->coded_height)
        status = frame_crop(frame, &layout, input->aperture);
    if (status >= 0)
        status = frame_turn(frame, &layout, orientation);
    if (status >= 0)
        status = fit(preparer, frame, &layout, orientation);
    if (status >= 0)
        return 0;
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(input->reporter);
    return fail_input(input->reporter, "cannot convert %s frames: %s",
                      av_get_pix_fmt_name(decoded->format), av_err2str(status));
}

static void watch_bars(struct preparer *preparer, const AVFrame *upright)
{
    enum { BLURRED_LINES = 4 }; /* two at each edge */
    const struct video_input *input = preparer->input;
    const sc_picture picture = picture_of_frame(upright, &input->upright);
    struct bars bars = input->bars;
    bars_examine(&bars, &picture);
    const struct pixel_rect then = bars_content(&input->bars, picture.width, picture.height),
                            now = bars_content(&bars, picture.width, picture.height);
    if (now.width - then.width <= BLURRED_LINES && now.height - then.height <= BLURRED_LINES)
        return;
    reporter_log(input->reporter, SC_LOG_WARNING,
                 "shows picture in its bars later on, which is cut: --crop auto sees only the "
                 "start of a pipe, but all of a file");
    preparer->warned_of_bars = true;
}

/* As make_upright(), and then crops. */
static int make_picture(struct preparer *preparer, AVFrame **frame,
                        const struct frame_layout *decoded)
{
    const struct video_input *input = preparer->input;
    if (make_upright(preparer, frame, decoded))
        return -1;
    if (crop_keeps_all(&input->source->crop))
        return 0;
    if (input->has_unexamined_frames && !preparer->warned_of_bars)
        watch_bars(preparer, *frame);
    struct frame_layout layout = input->upright;
    return frame_crop(frame, &layout, input->source->crop.kept) ? fail_no_memory(input->reporter)
                                                                : 0;
}

int preparer_make_upright(struct preparer *preparer, AVFrame **frame)
{
    const struct frame_layout layout = layout_of_frame(*frame);
    return follow_frame(preparer, *frame) ? -1 : make_upright(preparer, frame, &layout);
}

int preparer_convert(struct preparer *preparer, AVFrame **frame, AVFrame **second)
{
    struct reporter *reporter = preparer->input->reporter;
    const struct frame_layout layout = layout_of_frame(*frame);
    if (follow_frame(preparer, *frame))
        return -1;
    /* Some codecs flag each frame, and may mix kinds; for others only the container knows. */
    const enum AVFieldOrder declared = compat_field_order(*frame);
    preparer->frames_declare_fields |= declared != AV_FIELD_PROGRESSIVE;
    const enum AVFieldOrder order =
        preparer->frames_declare_fields ? declared : preparer->stored_order;
    if (order == AV_FIELD_PROGRESSIVE) {
        if (make_picture(preparer, frame, &layout))
            return -1;
        return !preparer->keeps_fields || (*second = av_frame_clone(*frame))
                   ? 0
                   : fail_no_memory(reporter);
    }

    AVFrame *woven = *frame;
    *frame = field_expand(woven, first_field(order), preparer->keeps_fields);
    if (preparer->keeps_fields)
        *second = field_expand(woven, other_field(first_field(order)), true);
    av_frame_free(&woven);
    if (make_picture(preparer, frame, &layout))
        return -1;
    if (preparer->keeps_fields)
        return make_picture(preparer, second, &layout);
    if (!preparer->warned_of_fields)
        reporter_log(reporter, SC_LOG_WARNING, "is %s, so it is deinterlaced",
                     preparer->stored_order == AV_FIELD_PROGRESSIVE ? "interlaced only in part"
                                                                    : "interlaced and turned");
    preparer->warned_of_fields = true;
    return 0;
}

void preparer_close(struct preparer *preparer)
{
    scaler_release(&preparer->scaler);
    scaler_release(&preparer->fitter);
}
