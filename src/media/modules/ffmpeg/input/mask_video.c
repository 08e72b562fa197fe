#include "media/modules/ffmpeg/input/mask_video.h"

#include "media/modules/ffmpeg/input/frame_reader.h"
#include "media/modules/ffmpeg/input/preparer.h"

enum { MAX_TOLERANCE_US = 10000 };

struct mask_video {
    struct frame_reader reader;
    struct preparer preparer;
    struct timed_frame shown, next;
    bool shown_is_upright;
    int64_t shown_count;
};

/* When the current frame ends. If another follows, this is a little early, because containers round
 * the same time differently. A lone frame is a photo, and never ends. */
static int64_t next_is_due_us(const struct video_input *input)
{
    const struct mask_video *mask = input->mask;
    const int64_t until_us = av_rescale_q(av_sat_sub64(mask->shown.until, input->excerpt.lead),
                                          input->time_base, AV_TIME_BASE_Q);
    if (!mask->next.frame)
        return mask->shown_count > 1 ? until_us : INT64_MAX;
    return av_sat_sub64(until_us, FFMIN(video_input_period_us(input) / 4, MAX_TOLERANCE_US));
}

static int advance(struct mask_video *mask)
{
    const int64_t start = mask->next.time.start;
    const int64_t step = av_sat_sub64(start, mask->shown.time.start);
    av_frame_free(&mask->shown.frame);
    mask->shown = mask->next;
    mask->shown_is_upright = false;
    mask->shown_count += mask->shown.frame != NULL;
    /* The last frame's own duration may be a single tick, so it gets that of the one before. */
    if (mask->shown.is_last)
        mask->shown.until = FFMAX(mask->shown.until, av_sat_add64(start, step));
    if (frame_reader_next(&mask->reader, &mask->next))
        return -1;
    return mask->next.frame ? 0 : frame_reader_conclude(&mask->reader);
}

int mask_video_frame_at(struct video_input *input, int64_t time_us, struct video_frame *frame)
{
    struct mask_video *mask = input->mask;
    if (!mask) {
        if (!(mask = input->mask = av_mallocz(sizeof *mask)))
            return fail_no_memory(input->reporter);
        mask->preparer.input = input;
        if (frame_reader_open(&mask->reader, input, 1))
            return -1;
    }
    while (!mask->shown.frame || (mask->next.frame && next_is_due_us(input) <= time_us))
        if (advance(mask))
            return -1;
    if (!mask->shown_is_upright && preparer_make_upright(&mask->preparer, &mask->shown.frame))
        return -1;
    mask->shown_is_upright = true;
    *frame = (struct video_frame){picture_of_frame(mask->shown.frame, &input->upright),
                                  next_is_due_us(input)};
    return 0;
}

void mask_video_close(struct mask_video *mask)
{
    if (!mask)
        return;
    frame_reader_close(&mask->reader);
    preparer_close(&mask->preparer);
    av_frame_free(&mask->shown.frame);
    av_frame_free(&mask->next.frame);
    av_free(mask);
}
