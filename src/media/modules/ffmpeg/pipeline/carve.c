#include "media/modules/ffmpeg/pipeline/carve.h"

#include "media/modules/ffmpeg/colour.h"
#include "media/modules/ffmpeg/input/fields.h"
#include "media/modules/ffmpeg/pipeline/saved_maps.h"

static int record_frame(const struct pipeline *pipeline, const struct pipeline_item *item,
                        const sc_result *result)
{
    const struct video_input *input = pipeline->input;
    const struct interval time = item->source.time;
    const struct media_span span = {
        pipeline_time_us(input, time.start),
        pipeline_time_us(input, av_sat_add64(time.start, time.duration))};
    const sc_picture source = picture_of_frame(item->source.frame, &pipeline->layout);
    const struct colour_space space = colour_space_of_frames(&input->coding, &input->cropped);
    return media_job_record(pipeline->job, &source, &space, result, span);
}

/* Takes every picture of `result`, even when it fails. */
static int adopt_outputs(struct pipeline *pipeline, struct pipeline_item *item,
                         const sc_result *result)
{
    const struct destinations *destinations = pipeline->job->destinations;
    int status = record_frame(pipeline, item, result);
    av_frame_free(&item->source.frame);
    for (int index = 0; index < destinations->count; index++) {
        sc_picture *picture = destinations_picture(destinations, index, result);
        const enum AVPixelFormat format = pipeline->write.writers[index].layout.format;
        const bool is_result = index < destinations->result_count;
        if (picture && (!(item->outputs[index] = frame_of_picture(picture, format)) ||
                        (is_result && captions_append(item->outputs[index], item->captions) < 0)))
            status = fail_no_memory(pipeline->job->reporter);
    }
    return status;
}

/* As adopt_outputs(), for the second field. Views show only the first. */
static int weave_outputs(struct pipeline *pipeline, struct pipeline_item *item,
                         const sc_result *result)
{
    const struct destinations *destinations = pipeline->job->destinations;
    av_frame_free(&item->second_field);
    int status = 0;
    for (int index = 0; index < destinations->result_count; index++) {
        AVFrame *frame = item->outputs[index];
        AVFrame *field =
            frame_of_picture(destinations_picture(destinations, index, result), frame->format);
        if (field)
            field_weave(frame, field,
                        other_field(first_field(pipeline->input->coding.field_order)));
        else
            status = fail_no_memory(pipeline->job->reporter);
        av_frame_free(&field);
    }
    return status;
}

static int open_stream(struct pipeline *pipeline, struct carve_stage *stage)
{
    const struct media_job *job = pipeline->job;
    sc_params params = reporter_adopt_params(job->reporter, job->params,
                                             FFMIN(pipeline->input->frame_estimate, INT32_MAX));
    if (stage->first_map.bytes) {
        params.map = stage->first_map.bytes;
        params.map_size = stage->first_map.size;
        /* This job made the maps, so they have its focus and its removal already. */
        params.focus_count = 0;
        params.remove = NULL;
        params.removal = NULL;
    }
    params.saves_maps |= pipeline->read.reader.preparer.keeps_fields;
    if (stage == &pipeline->carve_second) {
        params.views = params.saves_maps = 0;
        /* The first stream has given every warning. */
        params.log = NULL;
        params.misfit = params.fallback = NULL;
    }
    return pipeline_open_stream(pipeline, &stage->stream, params);
}

/* Passes a first field's map to the second stream, which opens on the first one. */
static int share_map(struct pipeline *pipeline, const void *map, size_t size)
{
    struct carve_stage *second = &pipeline->carve_second;
    if (!pipeline->read.reader.preparer.keeps_fields)
        return 0;
    if (pipeline_push_map(pipeline, second, map, size))
        return -1;
    return second->stream ? 0 : open_stream(pipeline, second);
}

static int carve_item(struct pipeline *pipeline, struct carve_stage *stage,
                      struct pipeline_item *item);

/* Returns 1 after passing a frame on, 0 when the stream has ended or needs more, or -1. */
static int forward_oldest(struct pipeline *pipeline, struct carve_stage *stage)
{
    const sc_result *result;
    int status = sc_stream_pull(stage->stream, &result);
    if (status != SC_OK)
        return status == SC_END || status == SC_AGAIN
                   ? 0
                   : fail_library(pipeline->job->reporter, status);

    struct pipeline_item *item = queue_pop(&stage->held);
    if (!stage->has_foresight)
        frame_inputs_release(pipeline->job->frame_inputs);
    if (stage == &pipeline->carve_second)
        status = weave_outputs(pipeline, item, result);
    else
        status = adopt_outputs(pipeline, item, result) ||
                 frame_inputs_save_map(pipeline->job->frame_inputs, result) ||
                 (!stage->has_foresight && share_map(pipeline, result->map, result->map_size));
    if (status) {
        item_free(item);
        return -1;
    }
    status = item->second_field ? carve_item(pipeline, &pipeline->carve_second, item)
                                : pipeline_push(pipeline, &pipeline->carved, item);
    return status ? -1 : 1;
}

/* Leaves next_map empty if no map is ready, or none is left. */
static int fetch_map(struct pipeline *pipeline, struct carve_stage *stage)
{
    const bool is_first = stage == &pipeline->carve;
    if (is_first && pipeline->saved.file)
        return saved_maps_read(pipeline, &stage->next_map);
    /* This thread makes the second stream's maps, so it must not wait for one. */
    if (!is_first && !stage->maps.length)
        return 0;
    struct blob *map = queue_pop(&stage->maps);
    if (map)
        stage->next_map = *map;
    else if (pipeline->failed)
        return -1;
    else if (stage->foreseen == stage->pushed)
        return fail_input(pipeline->job->reporter, "changed while it was read");
    free(map);
    return 0;
}

static int foresee(struct pipeline *pipeline, struct carve_stage *stage)
{
    const bool is_first = stage == &pipeline->carve;
    for (struct blob *map = &stage->next_map; stage->has_foresight; stage->foreseen++) {
        if (!map->bytes && fetch_map(pipeline, stage))
            return -1;
        stage->has_last_map |= !map->bytes;
        if (!map->bytes && !pipeline->carve.has_last_map)
            break;
        const int status = sc_stream_foresee(stage->stream, map->bytes, map->size);
        if (status < 0)
            return fail_library(pipeline->job->reporter, status);
        if (status == SC_AGAIN || !map->bytes)
            break;
        if (is_first && share_map(pipeline, map->bytes, map->size))
            return -1;
        blob_clear(map);
    }
    return 0;
}

/* Focus times are on the maps' clock, which is known only with the first picture. So the stream,
 * opened earlier to check the parameters, is then reopened. */
static int follow_saved_maps(struct pipeline *pipeline, const struct timed_frame *source)
{
    struct carve_stage *stage = &pipeline->carve;
    if (saved_maps_follow(pipeline, source))
        return -1;
    if (stage->pushed || !pipeline->job->params->focus_periods)
        return 0;
    sc_stream_close(stage->stream);
    stage->stream = NULL;
    return open_stream(pipeline, stage);
}

static int carve_item(struct pipeline *pipeline, struct carve_stage *stage,
                      struct pipeline_item *item)
{
    const bool is_first = stage == &pipeline->carve;
    const AVFrame *pixels = is_first ? item->source.frame : item->second_field;
    if (!pixels)
        return pipeline_push(pipeline, &pipeline->carved, item);
    const sc_picture picture = picture_of_frame(pixels, &pipeline->layout);
    sc_frame frame = SC_FRAME(.picture = &picture, .ramp = item->ramp);
    if (pipeline_push(pipeline, &stage->held, item) ||
        (is_first && pipeline->saved.file && follow_saved_maps(pipeline, &item->source)) ||
        (!stage->has_foresight && pipeline_attach(pipeline, &frame, &item->source)))
        return -1;
    const bool is_limited = pipeline->carve.has_foresight || (pipeline->frames_held && is_first);
    const int limit = pipeline->frames_held + pipeline_pictures_at_once(pipeline);
    /* Above the nominal frame rate, the look-ahead needs more frames, and may exceed the limit. */
    for (int forwarded = 1; forwarded >= 0 && !foresee(pipeline, stage);) {
        const bool has_room = !is_limited || !forwarded || (int)stage->held.length <= limit;
        const int status = has_room ? sc_stream_push_frame(stage->stream, &frame) : SC_AGAIN;
        stage->pushed += status == SC_OK;
        if (status != SC_AGAIN)
            return status == SC_OK ? 0 : fail_library(pipeline->job->reporter, status);
        forwarded = forward_oldest(pipeline, stage);
    }
    return -1;
}

int carve_stage_open(struct pipeline *pipeline)
{
    pipeline->saved.file = frame_inputs_maps(pipeline->job->frame_inputs);
    pipeline->carve.has_foresight = pipeline->analyse || pipeline->saved.file;
    pipeline->carve_second.has_foresight = true;
    return open_stream(pipeline, &pipeline->carve);
}

static int drain(struct pipeline *pipeline, struct carve_stage *stage)
{
    sc_stream_flush(stage->stream);
    int status;
    while ((status = forward_oldest(pipeline, stage)) > 0)
        continue;
    return status;
}

int carve_stage_run(struct pipeline *pipeline)
{
    for (struct pipeline_item *item; (item = queue_pop(&pipeline->decoded));)
        if (carve_item(pipeline, &pipeline->carve, item))
            return -1;
    if (pipeline->failed || drain(pipeline, &pipeline->carve) ||
        (pipeline->carve_second.stream && drain(pipeline, &pipeline->carve_second)))
        return -1;
    return pipeline->saved.file ? saved_maps_conclude(pipeline) : 0;
}

void carve_stage_close(struct pipeline *pipeline)
{
    if (pipeline->carve.stream)
        media_report_carving(pipeline->job->report, pipeline->carve.stream);
    for (int i = 0; pipeline->halves && i < pipeline->job->params->size_count; i++)
        pipeline->job->report->outcomes[i].scale /= 2;
    struct carve_stage *stages[] = {&pipeline->carve, &pipeline->carve_second};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(stages); i++) {
        sc_stream_close(stages[i]->stream); /* first, since it borrows the rest */
        queue_destroy(&stages[i]->held);
        queue_destroy(&stages[i]->maps);
        blob_clear(&stages[i]->first_map);
        blob_clear(&stages[i]->next_map);
    }
}
