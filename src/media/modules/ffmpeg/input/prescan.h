/* Reads ahead, to learn what must be known of a video before it is carved. */
#ifndef MEDIA_FFMPEG_INPUT_PRESCAN_H
#define MEDIA_FFMPEG_INPUT_PRESCAN_H

#include "media/modules/ffmpeg/input/input.h"

/* Must not be moved. */
struct prescan {
    struct reporter reporter;
    struct source source;
    struct video_input *input;
};

enum prescan_range { PRESCAN_EXCERPT, PRESCAN_WHOLE };

/* Opens a file a second time, silently. It does not crop, and leaves damage for the real pass to
 * report. A pipe is not opened again: prescan->input is `input`, and what is read until closing is
 * held and given once more. prescan_close() is due after a failure too. */
int prescan_open(struct prescan *prescan, struct video_input *input, enum prescan_range range);
void prescan_close(struct prescan *prescan);

/* Measures input->duration_us if the input can be read twice, since headers can mislead. */
int prescan_duration(struct video_input *input);

/* Counts the frames of a whole file, by its packets. Returns -1 on failure. */
int64_t prescan_frame_count(struct video_input *input);

/* Tallies the first cues of each track of text subtitles. No packet is lost to it. */
int prescan_subtitles(struct video_input *input);

/* Narrows the source's crop to what lies between the bars. No frame is lost to it. */
int prescan_bars(struct video_input *input);

#endif
