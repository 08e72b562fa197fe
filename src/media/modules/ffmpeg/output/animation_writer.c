#include "media/modules/ffmpeg/output/animation_writer.h"

#include "media/modules/ffmpeg/captions.h"

const struct animation_format *animation_format_of(const struct format *format)
{
    return format->id == FORMAT_GIF    ? &animation_gif
           : format->id == FORMAT_PNG  ? &animation_apng
           : format->id == FORMAT_WEBP ? &animation_webp
                                       : NULL;
}

static enum AVPixelFormat packed_format(const struct animation_format *format,
                                        enum AVPixelFormat carved)
{
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(carved);
    const bool deep = description->comp[0].depth > 8;
    if (format->only_rgba)
        return AV_PIX_FMT_RGBA;
    if (pixel_format_has_alpha(carved))
        return deep ? AV_PIX_FMT_RGBA64BE : AV_PIX_FMT_RGBA;
    if (description->nb_components == 1)
        return deep ? AV_PIX_FMT_GRAY16BE : AV_PIX_FMT_GRAY8;
    return deep ? AV_PIX_FMT_RGB48BE : AV_PIX_FMT_RGB24;
}

static void warn_if(bool lost, const struct animation_writer *writer, const char *what)
{
    if (lost)
        reporter_log(writer->header.destination->reporter, SC_LOG_WARNING, "%s cannot hold %s",
                     writer->format->name, what);
}

/* Carries over the colours and the metadata, and warns of what the format cannot hold. */
static int follow_source(struct animation_writer *writer, const struct video_input *input,
                         enum picture_edit edit)
{
    const struct animation_format *format = writer->format;
    const struct animation *animation = input->animation;
    const struct video_coding *coding = &input->coding;
    struct animation_header *header = &writer->header;
    const struct destination *destination = header->destination;
    if (animation) {
        const struct byte_range chunks = animation->layout.header;
        header->png_chunks = span_skip(span_of_memory(animation->bytes, chunks.end), chunks.start);
        header->density = animation->layout.density;
    }

    /* Colours that the format cannot describe become sRGB, as readers assume. */
    const bool turns_to_rgb =
        format->only_rgba && av_pix_fmt_desc_get(writer->converted.format)->nb_components == 1;
    int status = 0;
    if (!coding->icc.size || !format->holds_profile || turns_to_rgb || coding_is_hdr(coding))
        status = srgb_converter_open(&writer->colours, coding, &writer->converted);
    else if (!blob_set(&header->metadata.icc, coding->icc.bytes, coding->icc.size))
        status = AVERROR(ENOMEM);
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(destination->reporter);

    warn_if(status < 0, writer, "the colour profile, which is unusable; it is left out");
    warn_if(!destination->output->no_audio && video_input_has_stream(input, AVMEDIA_TYPE_AUDIO),
            writer, "sound; it is left out");
    warn_if(video_input_has_stream(input, AVMEDIA_TYPE_SUBTITLE), writer,
            "subtitles; they are left out");
    warn_if(coding_is_hdr(coding), writer, "HDR; it is tone-mapped");
    warn_if(format->only_rgba && animation && animation->layout.deep, writer, "16 bits; writing 8");
    if (video_metadata_read(&header->metadata, input, true))
        return -1;
    return video_metadata_fit(&header->metadata, destination, &format->room, edit);
}

int animation_writer_open(struct animation_writer *writer, const struct destination *destination,
                          const struct video_input *input, const struct frame_layout *carved,
                          enum picture_edit edit)
{
    const struct animation_format *format = animation_format_of(destination->format);
    if (FFMAX(carved->width, carved->height) > format->max_side)
        return fail_output(destination->reporter,
                           "%dx%d is too large for %s, which takes %d a side", carved->width,
                           carved->height, format->name, format->max_side);
    *writer = (struct animation_writer){
        .format = format,
        .header = {.destination = destination,
                   .width = carved->width,
                   .height = carved->height,
                   .plays = input->animation ? input->animation->layout.plays : 0,
                   .transparent = pixel_format_has_alpha(carved->format),
                   .soft_edges = input->source->kind != FORMAT_GIF,
                   .lossless = input->is_lossless},
        .converted = *carved,
        .packed = layout_in_format(*carved, packed_format(format, carved->format)),
        .source_time_base = input->time_base,
        .time_base =
            format->ticks_per_second ? av_make_q(1, format->ticks_per_second) : input->time_base,
        .source_start = input->excerpt.start,
        .shortest_delay = 1,
    };
    writer->packed.full_range = true;
    if (!input->animation || !format->keeps_short_delays)
        writer->shortest_delay = av_rescale_q_rnd(format->shortest_delay_ms, (AVRational){1, 1000},
                                                  writer->time_base, AV_ROUND_UP);
    /* After --fps, the source's stored delays no longer apply to the frames. */
    if (input->source->kind == destination->format->id && !input->is_retimed)
        writer->same_kind = input->animation;
    if (!destination->is_view && follow_source(writer, input, edit))
        return -1;
    if (!(writer->state = av_mallocz(format->state_size)))
        return fail_no_memory(destination->reporter);
    return format->open(writer->state, &writer->header);
}

static int write_held(struct animation_writer *writer, const AVFrame *next, int64_t end)
{
    struct animation_step step = {writer->previous, writer->held, next, {0, 1}};
    if (!writer->same_kind ||
        !animation_stored_delay(writer->same_kind, writer->held_source_time, &step.delay)) {
        const int ticks = av_clipl_int32(av_sat_sub64(end, writer->held_start));
        av_reduce(&step.delay.num, &step.delay.den,
                  FFMAX(ticks, writer->shortest_delay) * writer->time_base.num,
                  writer->time_base.den, INT_MAX);
    }
    return writer->format->put(writer->state, &step);
}

/* Start times are rounded rather than delays, so that no error builds up. */
int animation_writer_put(struct animation_writer *writer, AVFrame *frame, struct interval time)
{
    struct reporter *reporter = writer->header.destination->reporter;
    if (!writer->warned_of_captions && captions_are_present(frame)) {
        warn_if(true, writer, "closed captions; they are left out");
        writer->warned_of_captions = true;
    }
    int64_t start = av_rescale_q(time.start, writer->source_time_base, writer->time_base);
    writer->end = av_rescale_q(av_sat_add64(time.start, time.duration), writer->source_time_base,
                               writer->time_base);
    const int64_t earliest = av_sat_add64(writer->held_start, writer->shortest_delay);
    if (writer->held && start < earliest) {
        start = earliest;
        if (start >= writer->end) {
            warn_if(!writer->warned_of_rate, writer,
                    "so many frames a second; some are left out, and the speed is kept");
            writer->warned_of_rate = true;
            av_frame_free(&frame);
            return 0;
        }
    }

    int status = srgb_converter_apply(&writer->colours, &frame);
    if (status >= 0)
        status = scaler_conform(&writer->scaler, &frame, &writer->converted, &writer->packed);
    if (status < 0)
        status = fail_output(reporter, "cannot convert frames: %s", av_err2str(status));
    else if (writer->held)
        status = write_held(writer, frame, start);
    av_frame_free(&writer->previous);
    writer->previous = writer->held;
    writer->held = frame;
    writer->held_start = start;
    writer->held_source_time =
        (struct interval){av_sat_add64(time.start, writer->source_start), time.duration};
    return status;
}

int animation_writer_finish(struct animation_writer *writer)
{
    if (!writer->held)
        return fail_input(writer->header.destination->reporter, "has no frames");
    return write_held(writer, NULL, writer->end) ? -1 : writer->format->finish(writer->state);
}

void animation_writer_close(struct animation_writer *writer)
{
    if (writer->state)
        writer->format->close(writer->state);
    av_freep(&writer->state);
    metadata_release(&writer->header.metadata);
    scaler_release(&writer->scaler);
    srgb_converter_close(&writer->colours);
    av_frame_free(&writer->previous);
    av_frame_free(&writer->held);
}
