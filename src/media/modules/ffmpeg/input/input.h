/* The state of an open video, and conversions between its time bases. */
#ifndef MEDIA_FFMPEG_INPUT_INPUT_H
#define MEDIA_FFMPEG_INPUT_INPUT_H

#include <libavutil/avstring.h>

#include "media/bars.h"
#include "media/io/source.h"
#include "media/metadata/orientation.h"
#include "media/modules/ffmpeg/animation/reader.h"
#include "media/modules/ffmpeg/coding.h"
#include "media/modules/ffmpeg/input/demuxer.h"
#include "media/modules/ffmpeg/input/telemetry.h"

/* The part of a video that --time asks for. Times are in ticks of the video's time base, counted
 * from the input's origin. */
struct excerpt {
    bool is_part;       /* or else it is all of the video, and nothing is trimmed */
    int64_t lead;       /* what the user calls time zero */
    int64_t start, end; /* the end may be INT64_MAX */
    /* A cut this near to where a frame begins is made there, so that the rate stays constant. */
    int64_t slack;
    bool is_settled; /* the start will not move to a frame any more */
};

/* How long the excerpt has a picture, if that runs from `first` to `end`. */
static inline int64_t excerpt_overlap(const struct excerpt *excerpt, int64_t first, int64_t end)
{
    return FFMAX(av_sat_sub64(FFMIN(end, excerpt->end), FFMAX(first, excerpt->start)), 0);
}

/* The state of packet_feed.c. Starts zeroed. */
struct packet_feed {
    /* Before the excerpt, video packets since the latest key frame wait here until the next one. */
    bool is_before_start;
    struct packet_list preroll;
    int64_t latest_picture; /* its time of decoding */

    bool picture_is_complete; /* set by whoever decodes it */
    bool *has_passed_end;     /* for each stream that the header had */
    unsigned stream_count;
    bool ended;
    int64_t overrun; /* how far beyond the end the latest picture or sound is */
    int64_t bytes_after_picture;
    int64_t still_frames_given;

    /* Packets that are read while this is set are given a second time once it is not. */
    bool is_recording;
    struct packet_list recording;
};

/* While a job runs, only the decoding thread may touch `container` and `stream`. */
struct video_input {
    struct reporter *reporter;
    struct source *source;
    struct demuxer demuxer;
    /* `animation` or `still` may take the demuxer's place. */
    struct animation *animation;
    const AVPacket *still;                       /* a photo that is given as every frame */
    const struct still_metadata *still_metadata; /* that photo's */
    struct packet_feed feed;
    AVPacket *packet;        /* the latest that was read */
    struct mask_video *mask; /* NULL unless it is read as one */
    AVFormatContext *container;
    AVStream *stream;
    const AVStream *alpha_stream; /* NULL unless transparency is a track of its own */
    const AVCodec *codec;

    struct video_coding coding;
    struct orientation orientation;
    int coded_width, coded_height;
    struct pixel_rect aperture; /* what the container shows of that; `stored` has its size */
    struct frame_layout stored, upright, cropped; /* in the format that is carved */
    bool is_lossless;
    struct bars bars;           /* that --crop auto found */
    bool has_unexamined_frames; /* in a pipe too long to hold, which may yet fill the bars */
    struct cue_tally *tallies;  /* from prescan_subtitles(), for the first `tally_count` streams */
    unsigned tally_count;

    AVRational time_base; /* the stream's, or a finer one where a rate needs it */
    /* The nominal rates of the carved frames and of the file. Never time frames by them, unless
     * --fps has made the first exact. */
    AVRational frame_rate, stored_rate;
    bool is_retimed;
    bool frames_have_timecode;
    struct excerpt excerpt;
    int64_t duration_us, frame_estimate;             /* of the excerpt; 0 when unknown */
    int64_t whole_duration_us, whole_frame_estimate; /* likewise, without --time and --fps */
    /* The earliest picture or sound, from which every stream is timed. */
    int64_t origin;
    AVRational origin_time_base;
    int64_t declared_end; /* of the last frame, in the stream's own time; may be AV_NOPTS_VALUE */
};

static inline bool video_input_has_stream(const struct video_input *input, enum AVMediaType type)
{
    for (unsigned i = 0; i < input->container->nb_streams; i++)
        if (input->container->streams[i]->codecpar->codec_type == type)
            return true;
    return false;
}

static inline bool video_input_is_demuxed_by(const struct video_input *input, const char *name)
{
    return av_match_name(name, input->container->iformat->name);
}

/* An elementary stream has no timestamps, so its frames can only be counted from the first. */
static inline bool video_input_has_stamps(const struct video_input *input)
{
    return !(input->container->iformat->flags & AVFMT_NOTIMESTAMPS);
}

static inline bool video_input_changes_rate(const struct video_input *input)
{
    return input->is_retimed && av_cmp_q(input->frame_rate, input->stored_rate);
}

static inline int64_t video_input_origin(const struct video_input *input, AVRational time_base)
{
    return av_rescale_q(input->origin, input->origin_time_base, time_base);
}

/* The stamp that becomes zero in the output. */
static inline int64_t video_input_zero(const struct video_input *input, AVRational time_base)
{
    return av_sat_add64(video_input_origin(input, time_base),
                        av_rescale_q(input->excerpt.start, input->time_base, time_base));
}

/* How long the output may run; INT64_MAX when there is no limit. */
static inline int64_t video_input_limit(const struct video_input *input, AVRational time_base)
{
    const struct excerpt *excerpt = &input->excerpt;
    return excerpt->end == INT64_MAX
               ? INT64_MAX
               : av_rescale_q(excerpt->end - excerpt->start, input->time_base, time_base);
}

/* How long a carved frame nominally lasts. */
static inline int64_t video_input_period_us(const struct video_input *input)
{
    return av_rescale_q(1, av_inv_q(input->frame_rate), AV_TIME_BASE_Q);
}

/* The functions below return ticks of the video's time base. This one counts a timestamp of any
 * stream from the origin, and leaves AV_NOPTS_VALUE as it is. */
static inline int64_t video_input_time(const struct video_input *input, const AVStream *stream,
                                       int64_t stamp)
{
    return av_rescale_q_rnd(timeline_shift(stamp, video_input_origin(input, stream->time_base)),
                            stream->time_base, input->time_base,
                            AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
}

static inline int64_t video_input_ticks(const struct video_input *input, int seconds)
{
    return av_rescale_q_rnd(seconds, (AVRational){1, 1}, input->time_base, AV_ROUND_UP);
}

static inline int64_t video_input_stored_period(const struct video_input *input)
{
    return av_rescale_q(1, av_inv_q(input->stored_rate), input->time_base);
}

static inline int64_t video_input_duration(const struct video_input *input)
{
    return av_rescale_q(input->duration_us, AV_TIME_BASE_Q, input->time_base);
}

#endif
