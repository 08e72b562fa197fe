/* Tells dialogue, which is mostly words, from the figures that drones and dashboard cameras write
 * as subtitles or comments: position, speed and serial numbers. */
#ifndef MEDIA_FFMPEG_INPUT_TELEMETRY_H
#define MEDIA_FFMPEG_INPUT_TELEMETRY_H

#include <stdbool.h>

#include <libavcodec/avcodec.h>

/* Of a track of text subtitles. Starts zeroed. */
struct cue_tally {
    int64_t cues, of_figures;
};

bool text_is_figures(const char *text, size_t size);

/* Counts a packet, unless it is blank. */
void cue_tally_add(struct cue_tally *tally, enum AVCodecID codec, const uint8_t *cue, size_t size);

static inline bool cue_tally_is_telemetry(struct cue_tally tally)
{
    return 2 * tally.of_figures > tally.cues;
}

#endif
