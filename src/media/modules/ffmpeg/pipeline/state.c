#include "media/modules/ffmpeg/pipeline/state.h"

#include <libavutil/imgutils.h>

#include "media/modules/ffmpeg/colour.h"

/* A stream takes four frames for each thread, which at 4K and on many cores is gigabytes. */
enum { BYTES_AT_ONCE = 48 << 20, FEWEST_PICTURES_AT_ONCE = 3 };

void item_free(void *opaque)
{
    struct pipeline_item *item = opaque;
    av_frame_free(&item->source.frame);
    av_frame_free(&item->second_field);
    av_buffer_unref(&item->captions);
    for (int index = 0; index < MAX_DESTINATIONS; index++)
        av_frame_free(&item->outputs[index]);
    free(item);
}

/* A push fails for lack of memory, or after an abort, whose cause is already reported and wins. */
int pipeline_push(struct pipeline *pipeline, struct queue *queue, void *item)
{
    return queue_push(queue, item) ? fail_no_memory(pipeline->job->reporter) : 0;
}

int pipeline_push_map(struct pipeline *pipeline, struct carve_stage *stage, const void *map,
                      size_t size)
{
    struct blob *copy = calloc(1, sizeof *copy);
    if (copy && (stage->first_map.bytes || blob_set(&stage->first_map, map, size)) &&
        blob_set(copy, map, size))
        return pipeline_push(pipeline, &stage->maps, copy);
    free(copy);
    return fail_no_memory(pipeline->job->reporter);
}

int64_t saved_maps_time_us(const struct saved_maps *saved, double time_us)
{
    return av_sat_add64((int64_t)av_clipd(time_us * saved->scale, -0x1p52, 0x1p52),
                        saved->shift_us);
}

/* A stream goes by the clock of the saved maps, once the first picture has set that. */
static int64_t stream_time_us(const struct pipeline *pipeline, int64_t time_us)
{
    const struct saved_maps *saved = &pipeline->saved;
    time_us = av_sat_sub64(time_us, MEDIA_TIME_SLACK_US);
    return saved->scale > 0 ? saved_maps_time_us(saved, (double)time_us) : time_us;
}

int pipeline_open_stream(const struct pipeline *pipeline, sc_stream **stream, sc_params params)
{
    params.holds_lookahead = pipeline->frames_held > 0;
    if (pipeline->halves)
        params.sizes = pipeline->halved_sizes;
    sc_period periods[SC_MOST_FOCUSES];
    if (params.focus_periods) {
        for (int i = 0; i < params.focus_count; i++)
            periods[i] = (sc_period){stream_time_us(pipeline, params.focus_periods[i].start_us),
                                     stream_time_us(pipeline, params.focus_periods[i].end_us)};
        params.focus_periods = periods;
    }
    const sc_picture shape = picture_shape(&pipeline->layout);
    if (params.fill == SC_FILL_TRANSPARENT && !(shape.flags & SC_ALPHA)) {
        params.fill = SC_FILL_COLOUR;
        params.fill_colour = MEDIA_WHITE;
    }
    const struct colour_space space =
        colour_space_of_frames(&pipeline->input->coding, &pipeline->input->cropped);
    if (!colour_space_convert_fill(&params, &space, &shape))
        return fail_no_memory(pipeline->job->reporter);
    const int status = sc_stream_open(stream, &shape, &params);
    return status == SC_OK ? 0 : fail_library(pipeline->job->reporter, status);
}

int pipeline_attach(const struct pipeline *pipeline, sc_frame *frame,
                    const struct timed_frame *source)
{
    const struct video_input *input = pipeline->input;
    const int64_t shown = av_sat_sub64(source->time.start, source->delay);
    /* Masks count from the requested start, not from the nearest frame, or they would slip. */
    frame->time_us = av_sat_sub64(pipeline_time_us(input, shown), input->source->rules.start_us);
    const int status = frame_inputs_attach(pipeline->job->frame_inputs, frame);
    frame->time_us = pipeline_time_us(input, source->time.start);
    return status;
}

int64_t pipeline_frame_bytes(const struct pipeline *pipeline)
{
    /* The size is that before cropping, since a cropped frame keeps all its memory. */
    const struct frame_layout layout =
        pipeline->halves ? pipeline->layout : pipeline->input->upright;
    const int bytes = av_image_get_buffer_size(layout.format, layout.width, layout.height, 1);
    return bytes > 0 ? bytes : INT_MAX;
}

int pipeline_pictures_at_once(const struct pipeline *pipeline)
{
    return FFMAX((int)(BYTES_AT_ONCE / pipeline_frame_bytes(pipeline)), FEWEST_PICTURES_AT_ONCE);
}
