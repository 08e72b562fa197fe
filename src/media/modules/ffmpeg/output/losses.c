#include "media/modules/ffmpeg/output/losses.h"

#include <libavutil/avstring.h>
#include <libavutil/stereo3d.h>

#include "media/modules/ffmpeg/output/tags.h"

enum loss {
    LOST_VIDEO,
    LOST_SOUND,
    LOST_SUBTITLES,
    LOST_COVER,
    LOST_ATTACHMENT,
    LOST_DATA,
    LOST_CHAPTER,
    LOST_TAG,
    /* The losses below are named without a count. */
    LOST_TIMECODE,
    LOST_DOLBY_VISION,
    LOST_HDR10_PLUS,
    LOST_HDR_VIVID,
    LOST_PROJECTION,
    LOST_STEREO,
    LOSS_COUNT,
};

static const char *const loss_names[LOSS_COUNT] = {
    [LOST_VIDEO] = "other video track",
    [LOST_SOUND] = "sound track",
    [LOST_SUBTITLES] = "subtitle track",
    [LOST_COVER] = "cover picture",
    [LOST_ATTACHMENT] = "attachment",
    [LOST_DATA] = "data stream",
    [LOST_CHAPTER] = "chapter",
    [LOST_TAG] = "tag",
    [LOST_TIMECODE] = "the timecode",
    [LOST_DOLBY_VISION] = "Dolby Vision data",
    [LOST_HDR10_PLUS] = "HDR10+ data",
    [LOST_HDR_VIVID] = "HDR Vivid data",
    [LOST_PROJECTION] = "the 360-degree projection",
    [LOST_STEREO] = "the 3D layout",
};

/* Whether a stream can be dropped without a warning: muxers rebuild timecode and chapter tracks,
 * hint tracks describe the old packets, and FFmpeg 7 lists an animated AVIF's stills as streams. */
static bool is_derived(const struct video_input *input, const AVStream *stream)
{
    const AVDictionaryEntry *brand =
        av_dict_get(input->container->metadata, "major_brand", NULL, 0);
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO)
        return stream == input->stream || stream == input->alpha_stream ||
               (brand && !strcmp(brand->value, "avis") && stream->nb_frames <= 1);
    const uint32_t tag = stream->codecpar->codec_tag;
    if (tag == MKTAG('t', 'm', 'c', 'd'))
        return tags_timecode(input->container);
    return tag == MKTAG('r', 't', 'p', ' ') ||
           (input->container->nb_chapters &&
            (tag == MKTAG('t', 'e', 'x', 't') || tag == MKTAG('t', 'x', '3', 'g')));
}

/* The tracks in which Apple, GoPro, Google, Sony, DJI and Canon record position and exposure. */
static bool is_telemetry(const AVStream *stream)
{
    return av_match_name(av_fourcc2str(stream->codecpar->codec_tag),
                         "mebx,gpmd,fdsc,camm,mett,rtmd,djmd,dbgi,CTMD,KLVA");
}

bool attachment_may_be_private(const AVStream *stream)
{
    const AVDictionaryEntry *name = av_dict_get(stream->metadata, "filename", NULL, 0);
    const AVDictionaryEntry *type = av_dict_get(stream->metadata, "mimetype", NULL, 0);
    return stream->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT &&
           !(type && av_stristr(type->value, "font")) &&
           !(name && av_match_ext(name->value, "ttf,ttc,otf,otc,woff,woff2"));
}

/* What is withheld as private is no cause for a warning. */
static void count_streams(unsigned *lost, unsigned *withheld, const struct destination *destination,
                          const struct video_input *input, const struct muxer *muxer)
{
    for (unsigned i = 0; i < input->container->nb_streams; i++) {
        const AVStream *stream = input->container->streams[i];
        const enum AVMediaType type = stream->codecpar->codec_type;
        const bool is_private = is_telemetry(stream) || attachment_may_be_private(stream);
        unsigned *counts = is_private && drops_private(destination) ? withheld : lost;
        if (muxer && muxer->tracks[i].stream)
            continue;
        if (type == AVMEDIA_TYPE_AUDIO)
            lost[LOST_SOUND] += muxer && !destination->output->no_audio;
        else if (type == AVMEDIA_TYPE_SUBTITLE && muxer)
            (cue_tally_is_telemetry(muxer->tracks[i].tally) ? withheld : lost)[LOST_SUBTITLES]++;
        else if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC && stream != input->stream)
            lost[LOST_COVER]++;
        else if (type == AVMEDIA_TYPE_ATTACHMENT)
            counts[LOST_ATTACHMENT]++;
        else if (type != AVMEDIA_TYPE_SUBTITLE && !is_derived(input, stream))
            counts[type == AVMEDIA_TYPE_VIDEO ? LOST_VIDEO : LOST_DATA]++;
    }
}

static void count_tags(unsigned *lost, const struct destination *destination,
                       const struct video_input *input, const struct muxer *muxer)
{
    const char *kept = muxer ? muxer->container->kept_tags : CREDIT_TAGS;
    if (kept && !(muxer && is_mp4_family(destination) && tags_need_own_names(muxer->context)))
        lost[LOST_TAG] = tags_count_lost(input->container, kept, destination->output);
    lost[LOST_TIMECODE] = tags_timecode(input->container) ? !muxer || !tags_timecode(muxer->context)
                                                          : input->frames_have_timecode;
}

/* Dynamic HDR data measures the old frames, and no encoder is given it. */
static void count_side_data(unsigned *lost, const struct video_input *input,
                            const struct muxer *muxer)
{
    const AVStream *stream = input->stream;
    const AVStereo3D *stereo = compat_stream_side_data(stream, AV_PKT_DATA_STEREO3D).bytes;
    lost[LOST_DOLBY_VISION] = compat_stream_side_data(stream, AV_PKT_DATA_DOVI_CONF).size > 0;
    lost[LOST_HDR10_PLUS] = input->coding.has_hdr10_plus;
    lost[LOST_HDR_VIVID] = input->coding.has_hdr_vivid;
    if (muxer && compat_stream_side_data(muxer->video->stream, AV_PKT_DATA_SPHERICAL).size)
        return;
    lost[LOST_PROJECTION] = compat_stream_side_data(stream, AV_PKT_DATA_SPHERICAL).size > 0;
    lost[LOST_STEREO] = stereo && stereo->type != AV_STEREO3D_2D;
}

static void report(const unsigned *counts, const struct destination *destination,
                   enum sc_log_level level, const char *reason)
{
    char list[400] = "";
    for (int loss = 0; loss < LOSS_COUNT; loss++) {
        const unsigned count = counts[loss];
        const char *separator = *list ? ", " : "";
        if (count && loss >= LOST_TIMECODE)
            av_strlcatf(list, sizeof list, "%s%s", separator, loss_names[loss]);
        else if (count)
            av_strlcatf(list, sizeof list, "%s%u %s%s", separator, count, loss_names[loss],
                        count > 1 ? "s" : "");
    }
    if (*list)
        reporter_log(destination->reporter, level, "left out of the %s%s: %s",
                     destination->output->format->name, reason, list);
}

static bool loses_frames(const struct video_input *input)
{
    const bool is_shortened =
        input->source->rules.start_us ||
        (input->excerpt.is_part &&
         (!input->whole_duration_us || input->source->rules.length_us < input->whole_duration_us));
    const bool is_thinned =
        input->is_retimed && av_cmp_q(input->frame_rate, input->stored_rate) < 0;
    return !input->still && (is_shortened || is_thinned);
}

int video_losses_warn(const struct destination *destination, const struct video_input *input,
                      const struct muxer *muxer)
{
    if (destination->is_view)
        return 0;
    unsigned lost[LOSS_COUNT] = {0};
    unsigned withheld[LOSS_COUNT] = {[LOST_TAG] = muxer ? muxer->private_tags : 0};
    count_streams(lost, withheld, destination, input, muxer);
    if (destination->output->replaces_input && (lost[LOST_VIDEO] || loses_frames(input)))
        return fail_output(destination->reporter,
                           "is not replaced, since that would lose %s; name another output",
                           lost[LOST_VIDEO] ? "its other video tracks" : "some of its frames");
    if (!muxer || muxer->container->raw)
        lost[LOST_CHAPTER] = input->container->nb_chapters;
    if (!destination->output->strip)
        count_tags(lost, destination, input, muxer);
    count_side_data(lost, input, muxer);
    report(lost, destination, SC_LOG_WARNING, "");
    report(withheld, destination, SC_LOG_INFO, " as private (see --keep-private)");
    return 0;
}
