/* Packets that wait their turn, and the memory that they take. */
#ifndef MEDIA_FFMPEG_PACKET_LIST_H
#define MEDIA_FFMPEG_PACKET_LIST_H

#include "media/modules/ffmpeg/ffmpeg.h"
#include "media/modules/ffmpeg/queue.h"

struct packet_list {
    struct queue packets;
    int64_t bytes;
};

void packet_list_init(struct packet_list *list);
void packet_list_destroy(struct packet_list *list);

/* Appends a reference. Returns false when out of memory. */
bool packet_list_append(struct packet_list *list, const AVPacket *packet);

/* Moves the oldest into `packet`, or discards it for NULL. Returns false if there is none. */
bool packet_list_take(struct packet_list *list, AVPacket *packet);

static inline int64_t packet_footprint(const AVPacket *packet)
{
    return packet->size + (int64_t)sizeof *packet;
}

/* For a queue of packets. */
void packet_free_item(void *item);

#endif
