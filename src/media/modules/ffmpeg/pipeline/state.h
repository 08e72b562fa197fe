/* The state that the stages of the pipeline share. pipeline.c shows how they work together. */
#ifndef MEDIA_FFMPEG_PIPELINE_STATE_H
#define MEDIA_FFMPEG_PIPELINE_STATE_H

#include "media/job.h"
#include "media/modules/ffmpeg/input/preparer.h"
#include "media/modules/ffmpeg/output/writer.h"
#include "media/modules/ffmpeg/pipeline/retimer.h"
#include "media/modules/ffmpeg/queue.h"

struct pipeline_item {
    struct timed_frame source; /* its frame is NULL once carved, or for an item of only sound */
    AVFrame *second_field;     /* likewise; NULL unless the result is interlaced */
    AVBufferRef *captions;     /* or NULL */
    AVFrame *outputs[MAX_DESTINATIONS]; /* set once it is carved */
    int ramp;                           /* as in sc_frame */
    int64_t side_packets_before;
};

/* The state of picture_reader.c. Starts zeroed, and needs closing after a failure too. */
struct picture_reader {
    struct frame_reader frames;
    struct retimer retimer;
    struct preparer preparer;
    struct frame_pool halves;
    struct timed_frame next; /* decoded, and not yet passed on */
    int64_t prepare_ns;
};

struct read_stage {
    struct picture_reader reader;
    bool writers_open;
    int64_t first_step; /* from the first frame to the second; 0 if there is none */
    int64_t side_packets_read, side_packets_announced;
};

struct saved_maps {
    struct map_file *file; /* NULL without --use-map */
    bool go_by_time;       /* maps are matched by time, not taken in order */
    bool may_slip;         /* the maps may be out of step with the frames */
    double scale;          /* of the maps' clock to the input's */
    int64_t shift_us;      /* from that scaled clock to the maps' */
    int64_t offset;        /* of the latest map that was picked */
    int64_t first_us;      /* the first picture's time */
    int64_t shown_us;      /* the time in the input of the picture that is being pushed */
};

struct carve_stage {
    sc_stream *stream;
    struct queue held; /* items whose pixels the stream has borrowed */
    int64_t pushed;
    /* With foresight, frames are carved by maps that the stream is given early. */
    bool has_foresight;
    struct queue maps;     /* of struct blob; unused if the maps come from a file */
    struct blob first_map; /* of those, which the stream borrows */
    struct blob next_map;  /* not taken by the stream yet */
    bool has_last_map;
    int64_t foreseen;
};

struct write_stage {
    struct writer *writers; /* one for each destination; sound goes into the results */
    int64_t side_packets_written, frames_written;
};

struct pipeline {
    const struct media_job *job;
    struct video_input *input;
    int codec_threads; /* as AVCodecContext.thread_count */
    struct queue decoded, carved, side_packets;
    atomic_bool failed;
    int frames_held; /* the usual look-ahead, if it is held in place of a second reading; or 0 */
    bool halves;     /* see halving.h */
    struct frame_layout layout; /* of the frames that the streams are given */
    sc_size halved_sizes[SC_MOST_SIZES];
    /* Each stage is changed only by its own thread. */
    struct read_stage read;
    struct analyse_stage *analyse;          /* NULL for a single pass */
    struct carve_stage carve, carve_second; /* the second is for second fields */
    struct saved_maps saved;                /* belongs to the carve stage */
    struct write_stage write;
};

void item_free(void *opaque);

/* Takes `item`. */
int pipeline_push(struct pipeline *pipeline, struct queue *queue, void *item);

/* Queues a copy of a map for the stage, and keeps another if it is the first. */
int pipeline_push_map(struct pipeline *pipeline, struct carve_stage *stage, const void *map,
                      size_t size);

/* Converts ticks to microseconds from the start of the whole video, as --time counts them. */
static inline int64_t pipeline_time_us(const struct video_input *input, int64_t time)
{
    const int64_t ticks = av_sat_add64(time, input->excerpt.start - input->excerpt.lead);
    return av_rescale_q(ticks, input->time_base, AV_TIME_BASE_Q);
}

/* Converts a time of the input to the clock of the saved maps. */
int64_t saved_maps_time_us(const struct saved_maps *saved, double time_us);

/* Opens a stream for the pipeline's frames, adapting the sizes, the fill and the focus periods. */
int pipeline_open_stream(const struct pipeline *pipeline, sc_stream **stream, sc_params params);

/* Gives `frame` the time of `source`, and the masks of the moment that it shows. */
int pipeline_attach(const struct pipeline *pipeline, sc_frame *frame,
                    const struct timed_frame *source);

/* The memory that a held frame takes. */
int64_t pipeline_frame_bytes(const struct pipeline *pipeline);

/* How many pictures a stream is lent at once, if it need not hold them to look ahead. */
int pipeline_pictures_at_once(const struct pipeline *pipeline);

#endif
