#include "media/modules/ffmpeg/packet_list.h"

void packet_free_item(void *item)
{
    AVPacket *packet = item;
    av_packet_free(&packet);
}

void packet_list_init(struct packet_list *list)
{
    queue_init(&list->packets, QUEUE_UNBOUNDED, packet_free_item);
    list->bytes = 0;
}

void packet_list_destroy(struct packet_list *list)
{
    queue_destroy(&list->packets);
}

bool packet_list_append(struct packet_list *list, const AVPacket *packet)
{
    AVPacket *copy = av_packet_clone(packet);
    if (!copy || queue_push(&list->packets, copy))
        return false;
    list->bytes += packet_footprint(packet);
    return true;
}

bool packet_list_take(struct packet_list *list, AVPacket *packet)
{
    if (!list->packets.length)
        return false;
    AVPacket *oldest = queue_pop(&list->packets);
    list->bytes -= packet_footprint(oldest);
    if (packet)
        av_packet_move_ref(packet, oldest);
    av_packet_free(&oldest);
    return true;
}
