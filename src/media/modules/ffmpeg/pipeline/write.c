#include "media/modules/ffmpeg/pipeline/write.h"

bool write_stage_carries(const struct pipeline *pipeline, int stream_index)
{
    for (int index = 0; index < pipeline->job->destinations->result_count; index++)
        if (muxer_carries(&pipeline->write.writers[index].muxer, stream_index))
            return true;
    return false;
}

static int write_side_packet(struct pipeline *pipeline, const AVPacket *packet)
{
    int status = 0;
    for (int index = 0; index < pipeline->job->destinations->result_count && !status; index++) {
        struct muxer *muxer = &pipeline->write.writers[index].muxer;
        if (!muxer_carries(muxer, packet->stream_index))
            continue;
        AVPacket *copy = av_packet_clone(packet);
        status = copy ? muxer_write_side(muxer, copy) : fail_no_memory(pipeline->job->reporter);
        av_packet_free(&copy);
    }
    return status;
}

/* Writes until `total` have been written. The read stage has queued that many already. */
static int write_side_packets(struct pipeline *pipeline, int64_t total)
{
    struct write_stage *stage = &pipeline->write;
    for (; stage->side_packets_written < total; stage->side_packets_written++) {
        AVPacket *packet = queue_pop(&pipeline->side_packets);
        const int status = write_side_packet(pipeline, packet);
        av_packet_free(&packet);
        if (status)
            return -1;
    }
    return 0;
}

/* Takes the item's frames. One that has none drains the encoders. */
static int encode_outputs(struct pipeline *pipeline, struct pipeline_item *item)
{
    const int64_t start = sc_clock_ns();
    int status = 0;
    for (int index = 0; index < pipeline->job->destinations->count && !status; index++) {
        status = writer_put_frame(&pipeline->write.writers[index], item->outputs[index],
                                  item->source.time, item->source.until);
        item->outputs[index] = NULL;
    }
    pipeline->job->report->encode_ns += sc_clock_ns() - start;
    return status;
}

static int write_item(struct pipeline *pipeline, struct pipeline_item *item)
{
    if (write_side_packets(pipeline, item->side_packets_before))
        return -1;
    if (!item->outputs[0])
        return 0;
    const struct video_input *input = pipeline->input;
    const struct interval time = item->source.time;
    const double seconds = ((double)time.start + (double)time.duration) * av_q2d(input->time_base);
    const double fraction =
        input->duration_us ? av_clipd(seconds * AV_TIME_BASE / (double)input->duration_us, 0, 1)
                           : -1;
    reporter_progress(pipeline->job->reporter, ++pipeline->write.frames_written, fraction);
    return encode_outputs(pipeline, item);
}

static struct frame_layout output_layout(const struct pipeline *pipeline,
                                         const struct destination *destination)
{
    struct frame_layout layout = pipeline->input->cropped;
    if (destination->is_view)
        return layout_in_format(layout, AV_PIX_FMT_RGB24);
    layout.width = destination->width;
    layout.height = destination->height;
    if (pipeline->job->square_pixels)
        layout.pixel_aspect = (AVRational){1, 1};
    return layout;
}

/* Whether the library may crop. This mirrors its choice of method: see SC_METHOD_DEFAULT. */
static bool may_trim(const struct media_job *job, sc_size size, const struct frame_layout *source)
{
    const sc_params *params = job->params;
    if (params->look == SC_LOOK_CLASSIC || params->method)
        return params->method == SC_METHOD_AUTO || params->method == SC_METHOD_CROP;
    const bool grows = size.width > source->width || size.height > source->height;
    const bool scales_back =
        size.scaled_width == source->width && size.scaled_height == source->height;
    return !(job->ramp || params->amount || params->rigidity || scales_back ||
             (grows && !params->fill));
}

/* A saved map does not say whether it removes something, so it is assumed to. */
static enum picture_edit edit_of(const struct pipeline *pipeline, int index)
{
    const sc_params *params = pipeline->job->params;
    const struct frame_layout *source = &pipeline->input->cropped;
    const sc_size size = index < params->size_count ? params->sizes[index] : (sc_size){0};
    const bool is_carved = (size.width && size.width != source->width) ||
                           (size.height && size.height != source->height);
    if (params->removal || params->map || !crop_keeps_all(&pipeline->input->source->crop) ||
        params->zooms || (is_carved && may_trim(pipeline->job, size, source)))
        return PICTURE_CUT;
    return is_carved ? PICTURE_CARVED : PICTURE_SCALED;
}

int write_stage_open(struct pipeline *pipeline)
{
    const struct media_job *job = pipeline->job;
    struct writer *writers = pipeline->write.writers =
        av_calloc((size_t)job->destinations->count, sizeof *writers);
    if (!writers)
        return fail_no_memory(job->reporter);
    for (int index = 0; index < job->destinations->count; index++) {
        const struct destination *destination = &job->destinations->of[index];
        const struct frame_layout layout = output_layout(pipeline, destination);
        if (writer_open(&writers[index], destination, pipeline->input, &layout,
                        edit_of(pipeline, index), pipeline->codec_threads))
            return -1;
    }
    job->report->width = writers[0].width;
    job->report->height = writers[0].height;
    return 0;
}

int write_stage_run(struct pipeline *pipeline)
{
    for (struct pipeline_item *item; (item = queue_pop(&pipeline->carved));) {
        const int status = write_item(pipeline, item);
        item_free(item);
        if (status)
            return -1;
    }
    if (pipeline->failed)
        return 0;
    if (encode_outputs(pipeline, &(struct pipeline_item){0}) ||
        write_side_packets(pipeline, pipeline->read.side_packets_read))
        return -1;
    for (int index = 0; index < pipeline->job->destinations->count; index++)
        if (writer_finish(&pipeline->write.writers[index]))
            return -1;
    return 0;
}

void write_stage_close(struct pipeline *pipeline)
{
    for (int index = 0; pipeline->write.writers && index < pipeline->job->destinations->count;
         index++)
        writer_close(&pipeline->write.writers[index]);
    av_freep(&pipeline->write.writers);
}
