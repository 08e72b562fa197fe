#include "media/modules/ffmpeg/output/losses.h"

#include <libavutil/avstring.h>
#include <libavutil/stereo3d.h>

#include "media/modules/ffmpeg/output/tags.h"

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
    [LOST_PROJECTION] = "the 360-degree projection",
    [LOST_STEREO] = "the 3D layout",
};

/* Muxers make these anew from the timecode tag and the chapters, and hints for streaming describe
 * the old packets. */
bool video_losses_stream_is_derived(const struct video_input *input, const AVStream *stream)
{
    const uint32_t tag = stream->codecpar->codec_tag;
    if (tag == MKTAG('t', 'm', 'c', 'd'))
        return tags_timecode(input->container);
    return tag == MKTAG('r', 't', 'p', ' ') ||
           (input->container->nb_chapters &&
            (tag == MKTAG('t', 'e', 'x', 't') || tag == MKTAG('t', 'x', '3', 'g')));
}

/* None of these is true of the carved frames. */
static void count_side_data(struct video_losses *losses, const AVStream *stream)
{
    const AVStereo3D *stereo = compat_stream_side_data(stream, AV_PKT_DATA_STEREO3D).bytes;
    losses->of[LOST_DOLBY_VISION] = compat_stream_side_data(stream, AV_PKT_DATA_DOVI_CONF).size > 0;
    losses->of[LOST_PROJECTION] = compat_stream_side_data(stream, AV_PKT_DATA_SPHERICAL).size > 0;
    losses->of[LOST_STEREO] = stereo && stereo->type != AV_STEREO3D_2D;
}

void video_losses_warn(struct video_losses losses, const struct destination *destination,
                       const struct video_input *input)
{
    if (destination->is_view)
        return;
    count_side_data(&losses, input->stream);
    losses.of[LOST_TIMECODE] |= input->frames_have_timecode && !tags_timecode(input->container);
    if (destination->output->strip)
        losses.of[LOST_TAG] = losses.of[LOST_TIMECODE] = 0;

    char list[400] = "";
    for (int loss = 0; loss < LOSS_COUNT; loss++) {
        const unsigned count = losses.of[loss];
        const char *separator = *list ? ", " : "";
        if (count && loss >= LOST_TIMECODE)
            av_strlcatf(list, sizeof list, "%s%s", separator, loss_names[loss]);
        else if (count)
            av_strlcatf(list, sizeof list, "%s%u %s%s", separator, count, loss_names[loss],
                        count > 1 ? "s" : "");
    }
    if (*list)
        reporter_log(destination->reporter, SC_LOG_WARNING, "left out of the %s: %s",
                     destination->output->format->name, list);
}

void video_losses_warn_for_animation(const struct destination *destination,
                                     const struct video_input *input)
{
    const AVFormatContext *source = input->container;
    struct video_losses losses = {{
        [LOST_CHAPTER] = source->nb_chapters,
        [LOST_TAG] = tags_count_lost(source, "", destination->output),
        [LOST_TIMECODE] = tags_timecode(source) != NULL,
    }};
    for (unsigned i = 0; i < source->nb_streams; i++) {
        const AVStream *stream = source->streams[i];
        const enum AVMediaType type = stream->codecpar->codec_type;
        if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
            losses.of[LOST_COVER]++;
        else if (type == AVMEDIA_TYPE_VIDEO)
            losses.of[LOST_VIDEO] += stream != input->stream && stream != input->alpha_stream;
        else if (type == AVMEDIA_TYPE_ATTACHMENT)
            losses.of[LOST_ATTACHMENT]++;
        else if (type != AVMEDIA_TYPE_AUDIO && type != AVMEDIA_TYPE_SUBTITLE)
            losses.of[LOST_DATA] += !video_losses_stream_is_derived(input, stream);
    }
    video_losses_warn(losses, destination, input);
}
