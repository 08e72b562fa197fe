/* Cuts sound and subtitles to an excerpt. A packet's times count from its start, and are in the
 * time base of `stream`. Both return false if nothing of the packet is left. */
#ifndef MEDIA_VIDEO_SIDE_TRIM_H
#define MEDIA_VIDEO_SIDE_TRIM_H

#include "media/video/ffmpeg.h"

/* With `keeps_lead_in`, for a container that can hide it, a little sound before zero is kept: a
 * decoder needs it to give the first samples. */
bool trim_sound_start(AVPacket *packet, const AVStream *stream, bool keeps_lead_in);

bool trim_end(AVPacket *packet, const AVStream *stream, int64_t end);

#endif
