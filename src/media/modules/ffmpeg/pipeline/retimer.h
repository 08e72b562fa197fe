/* Drops and repeats decoded frames, so that they come at the rate that --fps asks for. */
#ifndef MEDIA_FFMPEG_PIPELINE_RETIMER_H
#define MEDIA_FFMPEG_PIPELINE_RETIMER_H

#include "media/modules/ffmpeg/captions.h"
#include "media/modules/ffmpeg/input/frame_reader.h"

/* Over a minute of closed captions. */
enum { MAX_WAITING_CAPTION_BYTES = 4096 * CAPTION_UNIT };

/* Starts zeroed, and needs retimer_close() after a failure too. */
struct retimer {
    struct timed_frame source; /* the latest that was decoded */
    struct timed_frame ready;  /* held until it is known whether it is the last */
    int64_t next_start;
    /* Captions are a stream of their own, which must not be thinned or repeated. */
    uint8_t captions[MAX_WAITING_CAPTION_BYTES];
    size_t caption_bytes;
    bool has_captions, lost_captions;
};

/* Works like frame_reader_next(), and only calls that unless the input is retimed. */
int retimer_next(struct retimer *retimer, struct frame_reader *reader, struct timed_frame *out);

/* A frame that is shown from `start` until `end` is used for the new frames that start before the
 * returned time. */
int64_t retimer_deadline(int64_t start, int64_t end, int64_t period);

void retimer_close(struct retimer *retimer);

#endif
