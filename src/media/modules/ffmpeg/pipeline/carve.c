/* The stage that passes items through the library's stream. */
#include "media/modules/ffmpeg/input/fields.h"
#include "media/modules/ffmpeg/pipeline/stages.h"

/* Takes every picture of `result`, even when it fails. */
static int adopt_outputs(struct pipeline *pipeline, struct pipeline_item *item,
                         const sc_result *result)
{
    const struct destinations *destinations = pipeline->job->destinations;
    int status = 0;
    for (int index = 0; index < destinations->count; index++) {
        sc_picture *picture = destinations_picture(destinations, index, result);
        const enum AVPixelFormat format = pipeline->write.writers[index].layout.format;
        if (picture && !(item->outputs[index] = frame_of_picture(picture, format)))
            status = fail_no_memory(pipeline->job->reporter);
    }
    return status;
}

/* Takes the item of one field. Gives that of the whole frame, or NULL until it has both. */
static struct pipeline_item *weave_fields(struct pipeline *pipeline, struct pipeline_item *item)
{
    struct pipeline_item *frame = pipeline->carve.first_field;
    pipeline->carve.first_field = frame ? NULL : item;
    if (frame) {
        /* Views are progressive, and show the first field. */
        for (int index = 0; index < pipeline->job->destinations->result_count; index++)
            field_weave(frame->outputs[index], item->outputs[index],
                        other_field(first_field(pipeline->input->coding.field_order)));
        item_free(item);
    }
    return frame;
}

/* Returns 1 after passing a frame on, 0 when the stream has ended, or -1. */
static int forward_oldest(struct pipeline *pipeline)
{
    const sc_result *result;
    const int status = sc_stream_pull(pipeline->carve.stream, &result);
    if (status != SC_OK)
        return status == SC_END ? 0 : fail_library(pipeline->job->reporter, status);

    struct pipeline_item *item = queue_pop(&pipeline->carve.held);
    av_frame_free(&item->source);
    if (adopt_outputs(pipeline, item, result) ||
        frame_inputs_release(pipeline->job->frame_inputs, result)) {
        item_free(item);
        return -1;
    }
    if (pipeline->read.preparer.keeps_fields && !(item = weave_fields(pipeline, item)))
        return 1;
    return pipeline_push(pipeline, &pipeline->carved, item) ? -1 : 1;
}

/* From the start that was asked for, not the frame that it moved to, or masks would slip. */
static int64_t mask_time_us(const struct video_input *input, int64_t start)
{
    const int64_t ticks = av_sat_add64(start, input->excerpt.start - input->excerpt.lead);
    return av_sat_sub64(av_rescale_q(ticks, input->time_base, AV_TIME_BASE_Q),
                        input->source->rules.start_us);
}

static int carve_item(struct pipeline *pipeline, struct pipeline_item *item)
{
    const struct video_input *input = pipeline->input;
    if (!item->source)
        return pipeline_push(pipeline, &pipeline->carved, item);
    const sc_picture picture = picture_of_frame(item->source, &input->cropped);
    sc_frame frame = SC_FRAME(.picture = &picture, .ramp = item->ramp,
                              .time_us = mask_time_us(input, item->time.start));
    if (pipeline_push(pipeline, &pipeline->carve.held, item) ||
        frame_inputs_attach(pipeline->job->frame_inputs, &frame))
        return -1;
    int status;
    while ((status = sc_stream_push_frame(pipeline->carve.stream, &frame)) == SC_AGAIN)
        if (forward_oldest(pipeline) < 0)
            return -1;
    return status == SC_OK ? 0 : fail_library(pipeline->job->reporter, status);
}

int carve_stage_open(struct pipeline *pipeline)
{
    const struct media_job *job = pipeline->job;
    const int64_t pictures =
        FFMIN(pipeline->input->frame_estimate, INT32_MAX) * pipeline_pictures_per_frame(pipeline);
    const sc_params params = reporter_adopt_params(job->reporter, job->params, pictures);
    const sc_picture shape = picture_shape(&pipeline->input->cropped);
    const int status = sc_stream_open(&pipeline->carve.stream, &shape, &params);
    return status == SC_OK ? 0 : fail_library(pipeline->job->reporter, status);
}

int carve_stage_run(struct pipeline *pipeline)
{
    for (struct pipeline_item *item; (item = queue_pop(&pipeline->decoded));)
        if (carve_item(pipeline, item))
            return -1;
    if (pipeline->failed)
        return -1;
    sc_stream_flush(pipeline->carve.stream);
    int status;
    while ((status = forward_oldest(pipeline)) > 0)
        continue;
    return status;
}

void carve_stage_close(struct pipeline *pipeline)
{
    struct carve_stage *stage = &pipeline->carve;
    sc_stats *stats = &pipeline->job->report->carving;
    if (stage->stream) {
        *stats = *sc_stream_stats(stage->stream);
        stats->frames /= pipeline_pictures_per_frame(pipeline);
    }
    sc_stream_close(stage->stream);
    if (stage->first_field)
        item_free(stage->first_field);
}
