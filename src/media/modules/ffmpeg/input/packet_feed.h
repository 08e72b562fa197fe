/* The packets of an input that its excerpt needs, and few others: picture from the last key frame
 * before the start, and nothing once every stream has passed the end. It takes no seeking. */
#ifndef MEDIA_FFMPEG_INPUT_PACKET_FEED_H
#define MEDIA_FFMPEG_INPUT_PACKET_FEED_H

#include "media/modules/ffmpeg/ffmpeg.h"
#include "media/modules/ffmpeg/input/input.h"
#include "media/modules/ffmpeg/packet_list.h"

/* Nothing shows that a subtitle is near, so this much of a file is read on each side of an
 * excerpt. */
enum { SUBTITLE_REACH_BYTES = 256 << 20 };

struct packet_feed {
    /* Until the start, the picture since the latest key frame waits here in case another comes. */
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

/* NULL when out of memory. */
struct packet_feed *packet_feed_new(void);
/* Once the input's streams and excerpt are known, and again after seeking. */
int packet_feed_start(struct video_input *input);

/* No more of this stream is wanted, so an excerpt does not wait for it. */
void packet_feed_ignore(struct packet_feed *feed, unsigned stream_index);

/* Returns 1 with the next packet of any stream, 0 at the end, or -1. */
int packet_feed_read(struct video_input *input, AVPacket *packet);

void packet_feed_free(struct packet_feed *feed);

#endif
