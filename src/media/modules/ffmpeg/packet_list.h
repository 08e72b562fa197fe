/* Packets that wait their turn, and the memory that they take. */
#ifndef MEDIA_FFMPEG_PACKET_LIST_H
#define MEDIA_FFMPEG_PACKET_LIST_H

#include "media/modules/ffmpeg/ffmpeg.h"

/* Starts zeroed. */
struct packet_list {
    AVPacket *oldest, *newest; /* the `opaque` of each is the next */
    int64_t bytes;
};

/* Appends a reference. Returns false when out of memory. */
bool packet_list_append(struct packet_list *list, const AVPacket *packet);

/* Moves the oldest into `packet`, or discards it for NULL. Returns false if there is none. */
bool packet_list_take(struct packet_list *list, AVPacket *packet);
void packet_list_clear(struct packet_list *list);

static inline int64_t packet_footprint(const AVPacket *packet)
{
    return packet->size + (int64_t)sizeof *packet;
}

#endif
