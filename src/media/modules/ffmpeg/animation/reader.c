#include "media/modules/ffmpeg/animation/reader.h"

#include <stdlib.h>

#include <libavutil/intreadwrite.h>

#include "media/io/gif_blocks.h"
#include "media/metadata/orientation.h"
#include "media/modules/ffmpeg/animation/format.h"
#include "media/modules/ffmpeg/animation/raw_stream.h"
#include "media/modules/ffmpeg/frame.h"
#include "media/modules/webp/animation.h"
#include "media/still/input.h"

enum { FINEST_TICKS_PER_SECOND = 120000, HIGHEST_NOMINAL_RATE = 100 };

/* Returns 0 if the frames before the damage are to be carved. */
static int report_damage(const struct animation *animation, const char *damage, size_t good_frames)
{
    struct reporter *reporter = animation->source->reporter;
    if (!good_frames) {
        fail_input(reporter, "is %s: no frame can be decoded", damage);
        return -1;
    }
    if (!animation->source->rules.salvage)
        return fail_input(reporter, "is %s after frame %zu (try --salvage)", damage, good_frames);
    reporter_log(reporter, SC_LOG_WARNING, "is %s after frame %zu; carving up to there", damage,
                 good_frames);
    return 0;
}

static int find_frames(struct animation *animation)
{
    struct source *source = animation->source;
    struct animation_layout *layout = &animation->layout;
    if (!(animation->bytes = source_read_all(source)))
        return -1;
    *layout = animation_layout_of(source->kind, animation->bytes, (size_t)source->size, NULL);
    if (source_check_size(source, layout->width, layout->height))
        return -1;
    if ((layout->state != ANIMATION_WHOLE || !layout->frame_count) &&
        report_damage(animation, layout->state == ANIMATION_CUT_SHORT ? "cut short" : "damaged",
                      layout->frame_count))
        return -1;
    if (layout->unterminated)
        reporter_log(source->reporter, SC_LOG_WARNING, "has no end marker, so it may be cut short");
    animation->frames = av_calloc(layout->frame_count, sizeof *animation->frames);
    animation->starts = av_calloc(layout->frame_count + 1, sizeof *animation->starts);
    if (!animation->frames || !animation->starts)
        return fail_no_memory(source->reporter);
    animation_layout_of(source->kind, animation->bytes, (size_t)source->size, animation->frames);
    return 0;
}

/* A frame's delay as browsers play it. */
static AVRational played_delay(const struct animation *animation, size_t index)
{
    const struct animation_frame *frame = &animation->frames[index];
    const int shortest = animation->source->kind == FORMAT_GIF ? 2 : 1;
    return frame->delay_num < shortest ? (AVRational){10, 100}
                                       : (AVRational){frame->delay_num, frame->delay_den};
}

/* Each APNG frame has its own delay denominator, so this finds a common time base. */
static void time_frames(struct animation *animation)
{
    const size_t count = animation->layout.frame_count;
    int64_t ticks = 1;
    for (size_t i = 0; i < count && ticks < FINEST_TICKS_PER_SECOND; i++) {
        const int units = played_delay(animation, i).den;
        ticks = FFMIN(ticks / av_gcd(ticks, units) * units, FINEST_TICKS_PER_SECOND);
    }
    animation->time_base = (AVRational){1, (int)ticks};
    for (size_t i = 0; i < count; i++) {
        const AVRational delay = played_delay(animation, i);
        animation->starts[i + 1] = animation->starts[i] + av_rescale(delay.num, ticks, delay.den);
    }
}

/* The lowest rate at which every frame starts on time, within reason. */
static AVRational nominal_rate(const struct animation *animation)
{
    const size_t count = animation->layout.frame_count;
    const int ticks = animation->time_base.den;
    int64_t period = 0, shortest = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const int64_t duration = animation->starts[i + 1] - animation->starts[i];
        period = av_gcd(period, duration);
        shortest = FFMIN(shortest, duration);
    }
    AVRational rate;
    av_reduce(&rate.num, &rate.den, ticks,
              period * HIGHEST_NOMINAL_RATE >= ticks ? period : shortest, INT_MAX);
    return rate;
}

static int describe_stream(const struct animation *animation, AVFormatContext **container)
{
    struct reporter *reporter = animation->source->reporter;
    const struct animation_layout *layout = &animation->layout;
    const struct still_metadata *metadata = &animation->metadata;
    struct raw_stream raw = {
        .width = (int)layout->width,
        .height = (int)layout->height,
        .format = animation->format,
        .time_base = animation->time_base,
        .frame_rate = nominal_rate(animation),
        .frames = (int64_t)layout->frame_count,
        .duration = animation->starts[layout->frame_count],
        .icc_profile = frame_side_data(animation->picture, AV_FRAME_DATA_ICC_PROFILE),
    };
    /* An alpha channel that is known to be opaque is declared as padding. */
    if (!layout->transparent && raw.format == AV_PIX_FMT_RGB32)
        raw.format = AV_PIX_FMT_0RGB32;
    if (!layout->transparent && raw.format == AV_PIX_FMT_RGBA)
        raw.format = AV_PIX_FMT_RGB0;
    if (!raw.icc_profile.size)
        raw.icc_profile = (struct side_data){metadata->icc.bytes, metadata->icc.size};
    /* Grey with alpha is carved as RGB, which its profile does not describe. */
    if (layout->grey && layout->transparent)
        raw.icc_profile.size = 0;
    if (raw_stream_describe(container, reporter, &raw))
        return -1;

    AVStream *stream = (*container)->streams[0];
    if (density_is_anamorphic(layout->density))
        stream->sample_aspect_ratio = av_d2q(layout->density.y / layout->density.x, UINT16_MAX);
    const struct orientation turn =
        orientation_from_exif(metadata->exif.bytes, metadata->exif.size);
    int32_t matrix[9] = {[8] = 1 << 30};
    matrix[turn.transpose ? 3 : 0] = turn.mirror_x ? -0x10000 : 0x10000;
    matrix[turn.transpose ? 1 : 4] = turn.mirror_y ? -0x10000 : 0x10000;
    if (!orientation_is_upright(turn) &&
        compat_add_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX,
                             (struct side_data){matrix, sizeof matrix}) < 0)
        return fail_no_memory(reporter);
    return 0;
}

/* Whether FFmpeg's APNG decoder cannot put the frames together. */
static bool needs_canvas(const struct animation_layout *layout)
{
    return layout->packed || (layout->deep && layout->transparent);
}

static int open_webp_decoder(struct animation *animation)
{
    const struct source *source = animation->source;
    const struct animation_layout *layout = &animation->layout;
    if (!(animation->webp = animation_load_webp(source->reporter)))
        return -1;
    if (!animation->webp->read_metadata(&animation->metadata, animation->bytes,
                                        (size_t)source->size))
        return fail_no_memory(source->reporter);
    /* libwebp reads nothing of a file that is shorter than it claims. */
    const size_t size = animation->frames[layout->frame_count - 1].bytes.end;
    AV_WL32(animation->bytes + 4, size - 8);
    if (!(animation->webp_decoder = animation->webp->decoder_open(animation->bytes, size)))
        return fail_input(source->reporter, "is damaged, or too large for the memory");
    animation->picture->width = (int)layout->width;
    animation->picture->height = (int)layout->height;
    animation->picture->linesize[0] = (int)layout->width * 4;
    animation->picture->format = AV_PIX_FMT_RGBA;
    return 0;
}

static int open_decoder(struct animation *animation)
{
    const struct source *source = animation->source;
    const struct animation_layout *layout = &animation->layout;
    struct reporter *reporter = source->reporter;
    const bool is_gif = source->kind == FORMAT_GIF;
    if (!(animation->picture = av_frame_alloc()) || !(animation->packet = av_packet_alloc()) ||
        (is_gif &&
         !gif_read_metadata(&animation->metadata, animation->bytes, (size_t)source->size)))
        return fail_no_memory(reporter);
    if (source->kind == FORMAT_WEBP)
        return open_webp_decoder(animation);

    const enum AVCodecID png = needs_canvas(layout) ? AV_CODEC_ID_PNG : AV_CODEC_ID_APNG;
    const enum AVCodecID id = is_gif ? AV_CODEC_ID_GIF : png;
    const AVCodec *codec = avcodec_find_decoder(id);
    if (!codec)
        return fail_input(reporter, "this FFmpeg has no %s decoder", avcodec_get_name(id));
    const size_t header_size = layout->header.end - layout->header.start;
    AVCodecContext *decoder = animation->decoder = avcodec_alloc_context3(codec);
    if (!decoder || !(decoder->extradata = av_mallocz(header_size + AV_INPUT_BUFFER_PADDING_SIZE)))
        return fail_no_memory(reporter);
    memcpy(decoder->extradata, animation->bytes + layout->header.start, header_size);
    decoder->extradata_size = (int)header_size;
    decoder->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    /* Keeps a second header from claiming a larger size. FFmpeg counts row padding as pixels. */
    decoder->max_pixels = FFMIN((layout->width + 64) * layout->height, INT_MAX);
    const int status = avcodec_open2(decoder, codec, NULL);
    if (status < 0)
        return fail_input(reporter, "cannot start the %s decoder: %s", codec->name,
                          av_err2str(status));
    return 0;
}

/* Returns 0 or an AVERROR. */
static int decode_picture(struct animation *animation, struct byte_range frame)
{
    if (animation->webp) {
        animation->picture->data[0] = (uint8_t *)animation->webp->decode(animation->webp_decoder);
        return animation->picture->data[0] ? 0 : AVERROR_INVALIDDATA;
    }
    if (needs_canvas(&animation->layout))
        return animation_draw_on_canvas(animation, frame);
    const size_t size = frame.end - frame.start;
    if (size >= INT_MAX || av_new_packet(animation->packet, (int)size) < 0)
        return AVERROR(ENOMEM);
    memcpy(animation->packet->data, animation->bytes + frame.start, size);
    av_frame_unref(animation->picture); /* first, so that the decoder may reuse it */
    const int status = avcodec_send_packet(animation->decoder, animation->packet);
    return status < 0 ? status : avcodec_receive_frame(animation->decoder, animation->picture);
}

/* Returns 1, 0 where a salvaged animation ends, or -1. */
static int decode_frame(struct animation *animation, size_t index)
{
    const int status = decode_picture(animation, animation->frames[index].bytes);
    av_packet_unref(animation->packet);
    const AVFrame *picture = animation->picture;
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(animation->source->reporter);
    if (status == AVERROR_PATCHWELCOME)
        return fail_input(animation->source->reporter,
                          "has a kind of frame that this FFmpeg cannot decode");
    if (status < 0)
        return report_damage(animation, "damaged", index);
    if (!index)
        animation->format = picture->format;
    if (picture->width != animation->layout.width || picture->height != animation->layout.height ||
        picture->format != animation->format)
        return report_damage(animation, "damaged", index);
    return 1;
}

int animation_open(struct animation **out, AVFormatContext **container, struct source *source)
{
    struct animation *animation = *out = calloc(1, sizeof *animation);
    if (!animation)
        return fail_no_memory(source->reporter);
    animation->source = source;
    if (find_frames(animation) || open_decoder(animation) || decode_frame(animation, 0) < 0)
        return -1;
    time_frames(animation);
    return describe_stream(animation, container);
}

int animation_read(struct animation *animation, AVPacket *packet)
{
    const size_t index = animation->next_frame;
    if (index == animation->layout.frame_count)
        return 0;
    const int status = index ? decode_frame(animation, index) : 1;
    animation->next_frame = status > 0 ? index + 1 : animation->layout.frame_count;
    if (status <= 0)
        return status;

    if (!raw_stream_pack(packet, animation->picture))
        return fail_no_memory(animation->source->reporter);
    packet->pts = packet->dts = animation->starts[index];
    packet->duration = animation->starts[index + 1] - packet->pts;
    return 1;
}

void animation_close(struct animation *animation)
{
    if (!animation)
        return;
    if (animation->webp_decoder)
        animation->webp->decoder_close(animation->webp_decoder);
    avcodec_free_context(&animation->decoder);
    av_packet_free(&animation->packet);
    av_frame_free(&animation->canvas);
    av_frame_free(&animation->picture);
    metadata_release(&animation->metadata);
    av_free(animation->starts);
    av_free(animation->frames);
    free(animation->bytes);
    free(animation);
}

static int compare_times(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const int64_t *)a, *(const int64_t *)b);
}

bool animation_stored_delay(const struct animation *animation, struct interval time,
                            AVRational *delay)
{
    const int64_t *start = bsearch(&time.start, animation->starts, animation->layout.frame_count,
                                   sizeof *start, compare_times);
    if (!start || start[1] - start[0] != time.duration)
        return false;
    const struct animation_frame *frame = &animation->frames[start - animation->starts];
    *delay = (AVRational){frame->delay_num, frame->delay_den};
    return true;
}
