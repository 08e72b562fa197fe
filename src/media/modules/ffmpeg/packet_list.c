#include "media/modules/ffmpeg/packet_list.h"

bool packet_list_append(struct packet_list *list, const AVPacket *packet)
{
    AVPacket *copy = av_packet_clone(packet);
    if (!copy)
        return false;
    if (list->oldest)
        list->newest->opaque = copy;
    else
        list->oldest = copy;
    list->newest = copy;
    list->bytes += packet_footprint(packet);
    return true;
}

bool packet_list_take(struct packet_list *list, AVPacket *packet)
{
    AVPacket *oldest = list->oldest;
    if (!oldest)
        return false;
    list->oldest = oldest->opaque;
    oldest->opaque = NULL;
    list->bytes -= packet_footprint(oldest);
    if (packet)
        av_packet_move_ref(packet, oldest);
    av_packet_free(&oldest);
    return true;
}

void packet_list_clear(struct packet_list *list)
{
    while (packet_list_take(list, NULL))
        continue;
}
