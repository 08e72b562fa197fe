#include "media/modules/ffmpeg/output/losses.h"

#include <libavutil/avstring.h>
#include <libavutil/stereo3d.h>

#include "media/modules/ffmpeg/output/language.h"
#include "media/modules/ffmpeg/output/tags.h"

enum stream_kind { VIDEO, SOUND, SUBTITLES, COVER, ATTACHMENT, DATA, KIND_COUNT };

static const char *const kind_names[KIND_COUNT] = {"other video track", "sound track",
                                                   "subtitle track",    "cover picture",
                                                   "attachment",        "data stream"};

enum { LIST_SIZE = 400 };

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
        if (muxer && muxer->tracks[i].stream)
            continue;
        const bool is_private = is_telemetry(stream) || attachment_may_be_private(stream) ||
                                (muxer && cue_tally_is_telemetry(muxer->tracks[i].tally));
        unsigned *counts = is_private && drops_private(destination) ? withheld : lost;
        if (type == AVMEDIA_TYPE_AUDIO)
            lost[SOUND] += muxer && !destination->output->no_audio;
        else if (type == AVMEDIA_TYPE_SUBTITLE && muxer)
            counts[SUBTITLES]++;
        else if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC && stream != input->stream)
            lost[COVER]++;
        else if (type == AVMEDIA_TYPE_ATTACHMENT)
            counts[ATTACHMENT]++;
        else if (type != AVMEDIA_TYPE_SUBTITLE && !is_derived(input, stream))
            counts[type == AVMEDIA_TYPE_VIDEO ? VIDEO : DATA]++;
    }
}

static void list_count(char *list, unsigned count, const char *noun)
{
    if (count)
        av_strlcatf(list, LIST_SIZE, "%s%u %s%s", *list ? ", " : "", count, noun,
                    count > 1 ? "s" : "");
}

static void list_if(char *list, bool is_lost, const char *name)
{
    if (is_lost)
        av_strlcatf(list, LIST_SIZE, "%s%s", *list ? ", " : "", name);
}

static void list_tags(char *list, const struct destination *destination,
                      const struct video_input *input, const struct muxer *muxer)
{
    const char *kept = muxer ? muxer->container->kept_tags : CREDIT_TAGS;
    if (kept && !(muxer && is_mp4_family(destination) && tags_need_own_names(muxer->context)))
        list_count(list, tags_count_lost(input->container, kept, destination->output), "tag");
    const bool has_timecode = tags_timecode(input->container) || input->frames_have_timecode;
    list_if(list, has_timecode && !(muxer && tags_timecode(muxer->context)), "the timecode");
}

static void list_track_labels(char *list, const struct muxer *muxer)
{
    unsigned languages = 0, roles = 0;
    for (unsigned i = 0; i < muxer->context->nb_streams; i++) {
        const AVStream *stream = muxer->context->streams[i];
        languages += language_is_lost(stream, muxer->destination);
        roles += (stream->disposition & muxer->container->lost_roles) != 0;
    }
    list_count(list, languages, "track language");
    list_count(list, roles, "track role");
}

/* Dynamic HDR data measures the old frames, and no encoder is given it. */
static void list_side_data(char *list, const struct video_input *input, const struct muxer *muxer)
{
    const AVStream *stream = input->stream;
    const AVStereo3D *stereo = compat_stream_side_data(stream, AV_PKT_DATA_STEREO3D).bytes;
    list_if(list, compat_stream_side_data(stream, AV_PKT_DATA_DOVI_CONF).size, "Dolby Vision data");
    list_if(list, input->coding.has_hdr10_plus, "HDR10+ data");
    list_if(list, input->coding.has_hdr_vivid, "HDR Vivid data");
    if (muxer && compat_stream_side_data(muxer->video->stream, AV_PKT_DATA_SPHERICAL).size)
        return;
    list_if(list, compat_stream_side_data(stream, AV_PKT_DATA_SPHERICAL).size,
            "the 360-degree projection");
    list_if(list, stereo && stereo->type != AV_STEREO3D_2D, "the 3D layout");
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
    unsigned lost[KIND_COUNT] = {0}, withheld[KIND_COUNT] = {0};
    count_streams(lost, withheld, destination, input, muxer);
    if (destination->output->replaces_input && (lost[VIDEO] || loses_frames(input)))
        return fail_output(destination->reporter,
                           "is not replaced, since that would lose %s; name another output",
                           lost[VIDEO] ? "its other video tracks" : "some of its frames");

    char lost_list[LIST_SIZE] = "", withheld_list[LIST_SIZE] = "";
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        list_count(lost_list, lost[kind], kind_names[kind]);
        list_count(withheld_list, withheld[kind], kind_names[kind]);
    }
    list_count(withheld_list, muxer ? muxer->private_tags : 0, "tag");
    if (!muxer || muxer->container->raw)
        list_count(lost_list, input->container->nb_chapters, "chapter");
    else
        list_track_labels(lost_list, muxer);
    if (!destination->output->strip)
        list_tags(lost_list, destination, input, muxer);
    list_side_data(lost_list, input, muxer);

    const char *format = destination->output->format->name;
    if (*lost_list)
        reporter_log(destination->reporter, SC_LOG_WARNING, "left out of the %s: %s", format,
                     lost_list);
    if (*withheld_list)
        reporter_log(destination->reporter, SC_LOG_INFO,
                     "left out of the %s as private (see --keep-private): %s", format,
                     withheld_list);
    return 0;
}
