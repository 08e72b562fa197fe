/* Closes the leaps that a broadcast's clock makes where recordings were joined, by the same amount
 * in every stream. */
#ifndef MEDIA_FFMPEG_INPUT_SPLICER_H
#define MEDIA_FFMPEG_INPUT_SPLICER_H

#include "media/modules/ffmpeg/ffmpeg.h"

enum { SPLICER_STREAMS = 64 }; /* any more share the last */

/* Starts zeroed. */
struct splicer {
    struct splicer_stream {
        bool started, is_dense; /* its latest packets were close together */
        int64_t latest_us;
    } streams[SPLICER_STREAMS];
    bool started, has_dense_stream;
    int64_t end_us;                        /* of all packets so far, once adjusted */
    int64_t offset_us, previous_offset_us; /* since the last leap, and before it */
};

void splicer_adjust(struct splicer *splicer, const AVStream *stream, AVPacket *packet);

#endif
