/* Decides what becomes of each of the input's streams: copied, converted or left out. The static
 * functions return 0 or an AVERROR, and leave a stream out by giving its track none. */
#include <libavutil/avstring.h>

#include "media/modules/ffmpeg/frame.h"
#include "media/modules/ffmpeg/output/losses.h"
#include "media/modules/ffmpeg/output/muxer.h"
#include "media/modules/ffmpeg/output/tags.h"

/* Returns 1 if the container takes the stream as it is, 0 if not, or AVERROR(ENOMEM).
 * avformat_query_codec() says yes to some streams that the muxer then refuses, such as Opus in
 * MOV, so a header is written to memory to be sure. */
static int accepts(const AVOutputFormat *format, const AVStream *source)
{
    const enum AVCodecID id = source->codecpar->codec_id;
    if (id == AV_CODEC_ID_NONE || !avformat_query_codec(format, id, FF_COMPLIANCE_NORMAL))
        return 0;
    AVFormatContext *trial = NULL;
    AVIOContext *memory = NULL;
    avformat_alloc_output_context2(&trial, format, NULL, NULL);
    AVStream *stream = trial ? avformat_new_stream(trial, NULL) : NULL;
    int status = AVERROR(ENOMEM);
    if (stream && avcodec_parameters_copy(stream->codecpar, source->codecpar) >= 0 &&
        avio_open_dyn_buf(&memory) >= 0) {
        stream->codecpar->codec_tag = 0;
        stream->time_base = source->time_base;
        trial->pb = memory;
        status = avformat_write_header(trial, NULL);
    }
    avformat_free_context(trial);
    uint8_t *bytes;
    avio_close_dyn_buf(memory, &bytes);
    av_free(bytes);
    return status == AVERROR(ENOMEM) ? status : status >= 0;
}

/* For the packets of `encoder`, or for NULL those of `source`. */
static int add_stream(struct muxer *muxer, struct track *track, const AVStream *source,
                      const AVCodecContext *encoder)
{
    const struct video_input *input = muxer->input;
    AVStream *stream = track->stream = avformat_new_stream(muxer->context, NULL);
    if (!stream || (encoder ? avcodec_parameters_from_context(stream->codecpar, encoder)
                            : avcodec_parameters_copy(stream->codecpar, source->codecpar)) < 0)
        return AVERROR(ENOMEM);
    stream->codecpar->codec_tag = 0; /* each container has its own */
    stream->time_base = track->source_time_base = source->time_base;
    track->takes_packets = source->codecpar->codec_type != AVMEDIA_TYPE_ATTACHMENT;
    track->source_codec = source->codecpar->codec_id;
    track->origin = video_input_zero(input, source->time_base);
    /* FFmpeg 9 declares all the sound that an edit list hides as the encoder's delay. */
    if (stream->codecpar->initial_padding > MAX_DELAY_SAMPLES &&
        av_match_name("mov", input->container->iformat->name))
        stream->codecpar->initial_padding = 0;
    const bool is_altered = encoder || track->subtitle_converter.codec || input->excerpt.is_part;
    return tags_copy_for_stream(stream, source, is_altered,
                                muxer->destination->output->strip || muxer->destination->is_view);
}

static bool add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *bytes,
                          size_t size)
{
    return !size || compat_add_side_data(stream, type, (struct side_data){bytes, size}) >= 0;
}

/* Copies the side data that still applies: never Dolby Vision, a crop or a rotation. */
static int describe_picture(struct muxer *muxer, AVStream *stream)
{
    const struct video_input *input = muxer->input;
    const struct video_coding *coding = &input->coding;
    const struct side_data sphere = compat_stream_side_data(input->stream, AV_PKT_DATA_SPHERICAL);
    const struct side_data stereo = compat_stream_side_data(input->stream, AV_PKT_DATA_STEREO3D);
    /* A 360-degree projection, with its 3D layout, holds as long as the picture is only scaled. */
    if (sphere.size && muxer->edit == PICTURE_SCALED && muxer->container->holds_projection &&
        orientation_is_upright(input->orientation)) {
        muxer->context->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL; /* for MP4's boxes */
        if (!add_side_data(stream, AV_PKT_DATA_SPHERICAL, sphere.bytes, sphere.size) ||
            !add_side_data(stream, AV_PKT_DATA_STEREO3D, stereo.bytes, stereo.size))
            return AVERROR(ENOMEM);
    }
    if (coding_is_hdr(coding) && stream->codecpar->color_trc != coding->transfer)
        return 0; /* it is tone-mapped */
    if (!add_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, &coding->mastering_display,
                       coding->has_mastering_display ? sizeof coding->mastering_display : 0) ||
        !add_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, &coding->content_light,
                       coding->has_content_light ? sizeof coding->content_light : 0) ||
        !add_side_data(stream, AV_PKT_DATA_ICC_PROFILE, coding->icc.bytes, coding->icc.size))
        return AVERROR(ENOMEM);
    return 0;
}

static int add_video(struct muxer *muxer, const AVCodecContext *encoder)
{
    struct track *track = muxer->video = &muxer->tracks[muxer->input->stream->index];
    if (add_stream(muxer, track, muxer->input->stream, encoder) < 0)
        return AVERROR(ENOMEM);
    AVStream *stream = track->stream;
    stream->time_base = track->source_time_base = encoder->pkt_timebase;
    stream->avg_frame_rate = encoder->framerate;
    stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
    stream->codecpar->codec_tag = encoder->codec_tag;
    /* Apple's players refuse HEVC under FFmpeg's default tag. */
    if (encoder->codec_id == AV_CODEC_ID_HEVC && is_mp4_family(muxer->destination))
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    return muxer->destination->is_view ? 0 : describe_picture(muxer, stream);
}

static void note_conversion(const struct destination *destination, const AVStream *source,
                            enum AVCodecID codec)
{
    /* Converting is worth a warning only in place, where no original is left. */
    reporter_log(destination->reporter,
                 destination->output->replaces_input ? SC_LOG_WARNING : SC_LOG_INFO,
                 "%s cannot hold %s; converting it to %s", destination->output->format->name,
                 avcodec_get_name(source->codecpar->codec_id), avcodec_get_name(codec));
}

static int add_converted_audio(struct muxer *muxer, struct track *track, const AVStream *source)
{
    const enum AVCodecID codec = muxer->container->fallback_audio;
    const int parts = audio_converter_count_parts(&source->codecpar->ch_layout);
    for (int part = 0; part < parts; part++) {
        if (part && !(track = track->next = av_mallocz(sizeof *track)))
            return AVERROR(ENOMEM);
        int status = audio_converter_open(&track->audio_converter, source, part, codec);
        if (status >= 0)
            status = add_stream(muxer, track, source, track->audio_converter.encoder);
        if (status < 0)
            return status;
        track->stream->time_base = track->audio_converter.encoder->time_base;
        if (part)
            track->stream->disposition &= ~AV_DISPOSITION_DEFAULT;
    }
    note_conversion(muxer->destination, source, codec);
    if (parts > 1)
        reporter_log(muxer->destination->reporter, SC_LOG_INFO, "its %d channels take %d tracks",
                     source->codecpar->ch_layout.nb_channels, parts);
    return 0;
}

static int add_audio(struct muxer *muxer, struct track *track, const AVStream *source)
{
    const struct destination *destination = muxer->destination;
    const AVCodecParameters *coded = source->codecpar;
    const char *name = avcodec_get_name(coded->codec_id);
    const char *playable = muxer->container->playable_audio;
    /* A broadcast may announce a track that has no packets. */
    if (destination->output->no_audio || !muxer->container->fallback_audio ||
        coded->sample_rate <= 0 || coded->ch_layout.nb_channels <= 0)
        return 0;
    int status =
        !playable || av_match_name(name, playable) ? accepts(muxer->context->oformat, source) : 0;
    if (status)
        return status < 0 ? status : add_stream(muxer, track, source, NULL);

    status = add_converted_audio(muxer, track, source);
    /* Phones add spatial sound in codecs of their own, beside a track that anyone can play. */
    if (status == AVERROR_DECODER_NOT_FOUND)
        return 0;
    if (status < 0 && status != AVERROR(ENOMEM))
        fail_input(destination->reporter, "cannot convert its %s sound for %s (try --no-audio): %s",
                   name, destination->output->format->name, av_err2str(status));
    return status;
}

static double shape_as_shown(int width, int height, AVRational pixel_aspect)
{
    return (pixel_aspect.num > 0 ? av_q2d(pixel_aspect) : 1) * width / height;
}

static int add_subtitles(struct muxer *muxer, struct track *track, const AVStream *source)
{
    const enum AVCodecID fallback = muxer->container->fallback_text;
    const AVCodecDescriptor *codec = avcodec_descriptor_get(source->codecpar->codec_id);
    if (!fallback || !codec)
        return 0;
    const bool is_text = codec->props & AV_CODEC_PROP_TEXT_SUB;
    if (is_text && drops_private(muxer->destination)) {
        if ((unsigned)source->index < muxer->input->tally_count)
            track->tally = muxer->input->tallies[source->index];
        track->is_unjudged = !track->tally.cues;
        if (cue_tally_is_telemetry(track->tally))
            return 0;
    }
    const struct frame_layout *old = &muxer->input->upright;
    const AVCodecParameters *video = muxer->video->stream->codecpar;
    const struct subtitle_canvas canvas = {
        .old_shape = shape_as_shown(old->width, old->height, old->pixel_aspect),
        .new_shape = shape_as_shown(video->width, video->height, video->sample_aspect_ratio),
        .width = old->width,
        .height = old->height,
    };
    const bool is_reshaped =
        fabs(canvas.new_shape / canvas.old_shape - 1) > 0.01 &&
        av_match_name(codec->name, "hdmv_pgs_subtitle,dvd_subtitle,dvb_subtitle");
    const int is_accepted = accepts(muxer->context->oformat, source);
    if (is_accepted < 0 || (!is_accepted && !is_text))
        return is_accepted;
    if (is_accepted && !is_reshaped)
        return add_stream(muxer, track, source, NULL);

    const int status = subtitle_converter_open(&track->subtitle_converter, source,
                                               is_text ? fallback : codec->id, canvas);
    if (status < 0)
        return status == AVERROR(ENOMEM) ? status : 0;
    if (is_text)
        note_conversion(muxer->destination, source, fallback);
    return add_stream(muxer, track, source, track->subtitle_converter.encoder);
}

/* Whether the user cut something out, which a cover or an attachment might still show. */
static bool cuts_something_out(const struct muxer *muxer)
{
    return muxer->edit == PICTURE_CUT || muxer->input->excerpt.is_part;
}

/* Codes the cover anew, so that nothing is left of its file but the pixels and their profile. */
static int redraw_cover(AVPacket **out, const AVStream *source, int64_t max_pixels)
{
    AVCodecContext *decoder = NULL;
    AVFrame *frame = av_frame_alloc();
    int status = frame ? ffmpeg_open_decoder(&decoder, source) : AVERROR(ENOMEM);
    if (status >= 0) {
        decoder->max_pixels = max_pixels;
        status = avcodec_send_packet(decoder, &source->attached_pic);
    }
    if (status >= 0 && (status = avcodec_receive_frame(decoder, frame)) >= 0) {
        for (int i = frame->nb_side_data - 1; i >= 0; i = FFMIN(i, frame->nb_side_data) - 1)
            if (frame->side_data[i]->type != AV_FRAME_DATA_ICC_PROFILE)
                av_frame_remove_side_data(frame, frame->side_data[i]->type);
        status = frame_compress(out, frame, decoder->codec_id, "qmin=1:qmax=1");
    }
    avcodec_free_context(&decoder);
    av_frame_free(&frame);
    return status;
}

/* The cover becomes an attachment, since Matroska would treat a stream as a second video. */
static int attach_cover(struct muxer *muxer, struct track *track, const AVStream *source)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(source->codecpar->codec_id);
    const AVPacket *picture = track->cover ? track->cover : &source->attached_pic;
    if (!codec || !codec->mime_types || !picture->size)
        return 0;
    AVStream *stream = track->stream = avformat_new_stream(muxer->context, NULL);
    if (!stream || tags_copy_for_stream(stream, source, false, muxer->destination->output->strip))
        return AVERROR(ENOMEM);
    AVCodecParameters *file = stream->codecpar;
    stream->disposition = 0;
    file->codec_type = AVMEDIA_TYPE_ATTACHMENT;
    if (!(file->extradata = av_mallocz((size_t)picture->size + AV_INPUT_BUFFER_PADDING_SIZE)))
        return AVERROR(ENOMEM);
    memcpy(file->extradata, picture->data, (size_t)picture->size);
    file->extradata_size = picture->size;

    char name[32] = "cover.";
    av_strlcat(name, codec->id == AV_CODEC_ID_MJPEG ? "jpg" : codec->name, sizeof name);
    const int status = av_dict_set(&stream->metadata, "filename", name, AV_DICT_DONT_OVERWRITE);
    return status < 0 ? status
                      : av_dict_set(&stream->metadata, "mimetype", codec->mime_types[0], 0);
}

static int add_cover(struct muxer *muxer, struct track *track, const AVStream *source)
{
    const struct destination *destination = muxer->destination;
    const AVCodecParameters *coded = source->codecpar;
    if (cuts_something_out(muxer) ||
        (drops_private(destination) &&
         redraw_cover(&track->cover, source, decoder_pixel_limit(muxer->input->source)) < 0))
        return 0;
    if (destination->format->id == FORMAT_MKV)
        return attach_cover(muxer, track, source);
    if (destination->format->id != FORMAT_MP4 || output_file_is_stream(destination->file) ||
        coded->width <= 0 || coded->height <= 0 ||
        !av_match_name(avcodec_get_name(coded->codec_id), "mjpeg,png,bmp"))
        return 0;
    const int status = add_stream(muxer, track, source, NULL);
    if (status >= 0)
        track->stream->disposition = AV_DISPOSITION_ATTACHED_PIC;
    return status;
}

static int add_attachment(struct muxer *muxer, struct track *track, const AVStream *source)
{
    if (muxer->destination->format->id != FORMAT_MKV ||
        !av_dict_get(source->metadata, "filename", NULL, 0) ||
        !av_dict_get(source->metadata, "mimetype", NULL, 0) ||
        (attachment_may_be_private(source) &&
         (drops_private(muxer->destination) || cuts_something_out(muxer))))
        return 0;
    return add_stream(muxer, track, source, NULL);
}

static int add_side_streams(struct muxer *muxer)
{
    AVStream *const *sources = muxer->input->container->streams;
    int status = 0;
    for (int i = 0; status >= 0 && i < muxer->track_count; i++) {
        if (sources[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
            status = add_audio(muxer, &muxer->tracks[i], sources[i]);
        else if (sources[i]->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
            status = add_subtitles(muxer, &muxer->tracks[i], sources[i]);
    }
    /* Covers and attachments are added last, so that the tracks are numbered without gaps. */
    for (int i = 0; status >= 0 && i < muxer->track_count; i++) {
        if (sources[i]->disposition & AV_DISPOSITION_ATTACHED_PIC && !muxer->tracks[i].stream)
            status = add_cover(muxer, &muxer->tracks[i], sources[i]);
        else if (sources[i]->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT)
            status = add_attachment(muxer, &muxer->tracks[i], sources[i]);
    }
    return status;
}

int muxer_plan(struct muxer *muxer, const struct destination *destination,
               const struct video_input *input, const AVCodecContext *video_encoder,
               enum picture_edit edit)
{
    muxer->destination = destination;
    muxer->input = input;
    muxer->container = container_of(destination->format);
    muxer->edit = edit;
    const int status =
        avformat_alloc_output_context2(&muxer->context, NULL, muxer->container->muxer, NULL);
    if (status < 0 && status != AVERROR(ENOMEM))
        return fail_output(destination->reporter, "cannot write: %s", av_err2str(status));
    muxer->tracks = av_calloc(input->container->nb_streams, sizeof *muxer->tracks);
    muxer->converted = av_packet_alloc();
    if (!muxer->context || !muxer->tracks || !muxer->converted)
        return fail_no_memory(destination->reporter);
    muxer->track_count = (int)input->container->nb_streams;
    /* Any other failure has been reported already, and only the first report counts. */
    if (add_video(muxer, video_encoder) < 0 ||
        (!destination->is_view && add_side_streams(muxer) < 0) ||
        tags_complete(muxer->context, destination, input, &muxer->private_tags) < 0)
        return fail_no_memory(destination->reporter);
    return 0;
}
