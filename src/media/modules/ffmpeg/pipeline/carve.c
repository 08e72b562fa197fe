/* The stage that passes items through the library's stream. */
#include <stdlib.h>

#include "media/modules/ffmpeg/captions.h"
#include "media/modules/ffmpeg/input/fields.h"
#include "media/modules/ffmpeg/pipeline/stages.h"

/* Takes every picture of `result`, even when it fails. */
static int adopt_outputs(struct pipeline *pipeline, struct pipeline_item *item,
                         const sc_result *result)
{
    const struct destinations *destinations = pipeline->job->destinations;
    AVBufferRef *captions = captions_take(item->source);
    av_frame_free(&item->source);
    int status = 0;
    for (int index = 0; index < destinations->count; index++) {
        sc_picture *picture = destinations_picture(destinations, index, result);
        const enum AVPixelFormat format = pipeline->write.writers[index].layout.format;
        const bool is_result = index < destinations->result_count;
        if (picture && (!(item->outputs[index] = frame_of_picture(picture, format)) ||
                        (is_result && captions_append(item->outputs[index], captions) < 0)))
            status = fail_no_memory(pipeline->job->reporter);
    }
    av_buffer_unref(&captions);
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
    pipeline->carve.pulled++;
    if (!pipeline->carve.has_foresight)
        frame_inputs_release(pipeline->job->frame_inputs);
    if (adopt_outputs(pipeline, item, result) ||
        frame_inputs_save_map(pipeline->job->frame_inputs, result)) {
        item_free(item);
        return -1;
    }
    if (pipeline->read.preparer.keeps_fields && !(item = weave_fields(pipeline, item)))
        return 1;
    return pipeline_push(pipeline, &pipeline->carved, item) ? -1 : 1;
}

/* Leaves next_map empty where no more pictures are expected. */
static int fetch_map(struct pipeline *pipeline)
{
    struct carve_stage *stage = &pipeline->carve;
    if (stage->saved.file)
        return saved_maps_read(pipeline, &stage->next_map);
    struct blob *map = queue_pop(&pipeline->maps);
    if (map)
        stage->next_map = *map;
    else if (pipeline->failed)
        return -1;
    else if (stage->foreseen == stage->pushed)
        return fail_input(pipeline->job->reporter, "changed while it was read");
    free(map);
    return 0;
}

static int foresee(struct pipeline *pipeline)
{
    struct carve_stage *stage = &pipeline->carve;
    for (struct blob *map = &stage->next_map; stage->has_foresight; stage->foreseen++) {
        if (!map->bytes && fetch_map(pipeline))
            return -1;
        const int status = sc_stream_foresee(stage->stream, map->bytes, map->size);
        if (status < 0)
            return fail_library(pipeline->job->reporter, status);
        if (status == SC_AGAIN || !map->bytes)
            break;
        blob_clear(map);
    }
    return 0;
}

static int carve_item(struct pipeline *pipeline, struct pipeline_item *item)
{
    struct carve_stage *stage = &pipeline->carve;
    const struct video_input *input = pipeline->input;
    if (!item->source)
        return pipeline_push(pipeline, &pipeline->carved, item);
    const sc_picture picture = picture_of_frame(item->source, &input->cropped);
    const int64_t start = item->time.start, delay = item->delay;
    stage->saved.shown_us = pipeline_time_us(input, av_sat_sub64(start, delay));
    sc_frame frame = SC_FRAME(.picture = &picture, .ramp = item->ramp);
    if (pipeline_push(pipeline, &stage->held, item) ||
        (stage->saved.file && !stage->pushed && saved_maps_start(pipeline, start)) ||
        (!stage->has_foresight && pipeline_attach(pipeline, &frame, start, delay)))
        return -1;
    while (!foresee(pipeline)) {
        const bool has_room = !stage->has_foresight ||
                              stage->pushed - stage->pulled < pipeline_pictures_at_once(pipeline);
        const int status = has_room ? sc_stream_push_frame(stage->stream, &frame) : SC_AGAIN;
        stage->pushed += status == SC_OK;
        if (status != SC_AGAIN)
            return status == SC_OK ? 0 : fail_library(pipeline->job->reporter, status);
        if (forward_oldest(pipeline) < 0)
            break;
    }
    return -1;
}

int carve_stage_open(struct pipeline *pipeline)
{
    const struct media_job *job = pipeline->job;
    const int64_t pictures =
        FFMIN(pipeline->input->frame_estimate, INT32_MAX) * pipeline_pictures_per_frame(pipeline);
    sc_params params = reporter_adopt_params(job->reporter, job->params, pictures);
    pipeline->carve.saved.file = frame_inputs_maps(job->frame_inputs);
    pipeline->carve.has_foresight = pipeline->analyse || pipeline->carve.saved.file;
    if (pipeline->analyse) {
        params.map = analyse_stage_first_map(pipeline)->bytes;
        params.map_size = analyse_stage_first_map(pipeline)->size;
    }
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
        media_report_carving(pipeline->job->report, stage->stream);
        stats->frames /= pipeline_pictures_per_frame(pipeline);
    }
    sc_stream_close(stage->stream);
    blob_clear(&stage->next_map);
    if (stage->first_field)
        item_free(stage->first_field);
}
