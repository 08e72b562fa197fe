#include "media/modules/ffmpeg/pipeline/picture_reader.h"

#include "media/modules/ffmpeg/pipeline/halving.h"

int picture_reader_open(struct picture_reader *reader, struct video_input *input, int threads)
{
    if (frame_reader_open(&reader->frames, input, threads))
        return -1;
    return retimer_next(&reader->retimer, &reader->frames, &reader->next);
}

int picture_reader_start(struct picture_reader *reader)
{
    struct video_input *input = reader->frames.input;
    struct preparer *preparer = &reader->preparer;
    if (preparer_open(preparer, input, reader->next.frame))
        return -1;
    /* Fields that were repeated or thinned in pairs would move back and forth. */
    if (preparer->keeps_fields && video_input_changes_rate(input)) {
        reporter_log(input->reporter, SC_LOG_WARNING, "is interlaced, so --fps deinterlaces it");
        preparer->keeps_fields = false;
        preparer->warned_of_fields = true;
        input->coding.field_order = AV_FIELD_PROGRESSIVE;
    }
    return 0;
}

int picture_reader_next(struct picture_reader *reader, const struct pipeline *pipeline,
                        struct pipeline_item **out)
{
    *out = NULL;
    if (!reader->next.frame && retimer_next(&reader->retimer, &reader->frames, &reader->next))
        return -1;
    if (!reader->next.frame)
        return 0;
    struct pipeline_item *item = calloc(1, sizeof *item);
    if (!item)
        return fail_no_memory(pipeline->job->reporter);
    FFSWAP(struct timed_frame, item->source, reader->next);
    item->captions = captions_take(item->source.frame);

    const int64_t start = sc_clock_ns();
    if (preparer_convert(&reader->preparer, &item->source.frame, &item->second_field) ||
        halving_apply(pipeline, &reader->halves, &item->source.frame)) {
        item_free(item);
        return -1;
    }
    reader->prepare_ns += sc_clock_ns() - start;
    *out = item;
    return 0;
}

void picture_reader_close(struct picture_reader *reader, struct media_report *report)
{
    report->decode_ns += reader->frames.decode_ns + reader->prepare_ns;
    av_frame_free(&reader->next.frame);
    frame_pool_close(&reader->halves);
    preparer_close(&reader->preparer);
    retimer_close(&reader->retimer);
    frame_reader_close(&reader->frames);
}
