/* Gives only the packets that an excerpt needs: video from the last key frame before the start, and
 * nothing once every stream has passed the end. It never seeks. */
#ifndef MEDIA_FFMPEG_INPUT_PACKET_FEED_H
#define MEDIA_FFMPEG_INPUT_PACKET_FEED_H

#include "media/modules/ffmpeg/input/input.h"

/* A subtitle may be stored far from its time, so this much is read on each side of an excerpt. */
enum { SUBTITLE_REACH_BYTES = 256 << 20 };

/* Once the input's streams and excerpt are known, and any seeking is done. */
int packet_feed_start(struct video_input *input);

/* No more of this stream is wanted, so an excerpt does not wait for it. */
void packet_feed_ignore(struct packet_feed *feed, unsigned stream_index);

/* Returns 1 with the next packet of any stream in input->packet, 0 at the end, or -1. */
int packet_feed_read(struct video_input *input);

/* Whether decoding can begin with input->packet, which is of the picture, and give every frame
 * from `time` on. */
bool packet_feed_is_at_key_frame(const struct video_input *input, int64_t time);

void packet_feed_close(struct packet_feed *feed);

#endif
