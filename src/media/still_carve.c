/* Each picture is freed once the next exists, since memory limits a batch's parallelism. */
#include "media/still_carve.h"

#include "media/convert.h"
#include "media/module.h"
#include "media/still/output.h"
#include "media/still/paint.h"

enum {
    DEFAULT_RAMP_US = 3000000,
    /* Decoders shrink by averaging, so the rest is left to our sharper filter. With less than this
     * much of a result's side, a photo loses over 0.2 dB. */
    MIN_OVERSAMPLING_PERCENT = 250,
    MIN_LONG_SIDE = 1024, /* in pixels, so that small faces and writing are still found */
};

static int allowed_along(int source, int carved, int scaled)
{
    return scaled ? 100 * sc_min(source, carved ? carved : source) /
                        (MIN_OVERSAMPLING_PERCENT * scaled)
                  : 1;
}

/* A photo whose results are all small may be decoded at a fraction of its size. Gives by how much
 * each side may be divided, which is 1 for a job that counts or marks the photo's own pixels. */
static int reduction_allowed(const struct still_input *input, const sc_params *params)
{
    const struct crop *crop = &input->source->crop;
    if (params->look != SC_LOOK_DEFAULT || params->zooms || params->views || params->protect ||
        params->remove || params->removal || params->importance || params->map ||
        params->saves_maps || !crop_keeps_all(crop))
        return 1;
    int most = sc_max(crop->full_width, crop->full_height) / MIN_LONG_SIDE;
    for (const sc_size *size = params->sizes; size < params->sizes + params->size_count; size++) {
        most = sc_min(most, allowed_along(crop->full_width, size->width, size->scaled_width));
        most = sc_min(most, allowed_along(crop->full_height, size->height, size->scaled_height));
    }
    return sc_max(most, 1);
}

static int reduce_length(int length, int full, int reduced)
{
    return (int)(((int64_t)length * reduced + full / 2) / full);
}

static int forward_progress(void *reporter, int permille)
{
    reporter_progress(reporter, 0, permille / 1000.0);
    return 0;
}

static int carve_frame(sc_stream *stream, const struct still_input *input,
                       const struct media_job *job, sc_picture *outputs[MAX_DESTINATIONS])
{
    sc_frame frame = SC_FRAME(.picture = &input->picture);
    if (frame_inputs_attach(job->frame_inputs, &frame))
        return -1;
    const sc_result *result;
    int status = sc_stream_push_frame(stream, &frame);
    if (status == SC_OK) {
        sc_stream_flush(stream);
        status = sc_stream_pull(stream, &result);
    }
    if (status != SC_OK)
        return fail_library(job->reporter, status);
    for (int index = 0; index < job->destinations->count; index++)
        outputs[index] = destinations_picture(job->destinations, index, result);
    frame_inputs_release(job->frame_inputs);

    struct media_report *report = job->report;
    media_report_carving(report, stream);
    for (int index = 0; input->is_reduced && index < job->params->size_count; index++)
        report->outcomes[index].scale *=
            (double)input->picture.width / input->source->crop.kept.width;
    if (!(report->objects = calloc((size_t)result->object_count + 1, sizeof *report->objects)))
        return fail_no_memory(job->reporter);
    for (int i = 0; i < result->object_count; i++)
        report->objects[report->object_count++] = result->objects[i];
    const struct colour_space space = colour_space_of(&input->metadata);
    if (media_job_record(job, &input->picture, &space, result, (struct media_span){0}))
        return -1;
    return frame_inputs_save_map(job->frame_inputs, result);
}

/* Gives a picture for each destination, after a failure too. */
static int carve_picture(struct still_input *input, const struct media_job *job,
                         sc_picture *outputs[MAX_DESTINATIONS])
{
    sc_params params = reporter_adopt_params(job->reporter, job->params, 1);
    if (job->reporter->channel->listener.progress)
        params.progress = forward_progress;
    sc_size sizes[SC_MOST_SIZES];
    if (input->is_reduced) {
        const struct pixel_rect *full = &input->source->crop.kept;
        for (int i = 0; i < params.size_count; i++) {
            sizes[i] = params.sizes[i];
            sizes[i].width = reduce_length(sizes[i].width, full->width, input->picture.width);
            sizes[i].height = reduce_length(sizes[i].height, full->height, input->picture.height);
        }
        params.sizes = sizes;
    }
    if (paint_prepare(input, &job->destinations->of[0], &params))
        return -1;
    sc_stream *stream;
    const int opened = sc_stream_open(&stream, &input->picture, &params);
    const int status = opened == SC_OK ? carve_frame(stream, input, job, outputs)
                                       : fail_library(job->reporter, opened);
    sc_stream_close(stream);
    still_release_pixels(input);
    return status;
}

static int encode(const struct still_input *input, const struct media_job *job, int index,
                  sc_picture picture)
{
    /* The first size that --strict does not withhold is the one that gives the warnings. */
    int first = 0;
    while (first < index && destination_is_withheld(&job->destinations->of[first]))
        first++;
    struct destination destination = job->destinations->of[index];
    destination.is_repeat &= first < index;

    const sc_outcome *outcome = &job->report->outcomes[destination.is_view ? 0 : index];
    /* A view's colours are its own, so the photo's profile would misdescribe them. */
    struct still_metadata metadata = {0};
    const struct exif_changes changes = {
        .transposed = input->orientation.transpose,
        .made_square = job->square_pixels,
        .is_only_scaled = crop_keeps_all(&input->source->crop) &&
                          outcome->seams + outcome->squeeze + outcome->trim == 0 &&
                          outcome->margin == 0};
    const int status = destination.is_view || metadata_copy(&metadata, &input->metadata)
                           ? still_write(&destination, &picture, &metadata, changes)
                           : fail_no_memory(job->reporter);
    metadata_release(&metadata);
    return status;
}

static int animate(struct still_input *input, const struct media_job *job)
{
    const struct video_module *video = module_load_video(job->reporter);
    if (!video)
        return -1;
    if (input->picture.colour == SC_YCBCR)
        convert_ycbcr_to_rgb(&input->picture);
    const struct media_reading *rules = &input->source->rules;
    const struct video_still still = {
        &input->picture,  &input->metadata, rules->length_us ? rules->length_us : DEFAULT_RAMP_US,
        rules->fps_num,   rules->fps_den,   input->aspect_num,
        input->aspect_den};
    return video->animate(&still, job);
}

int still_carve(struct still_input *input, const struct media_job *job)
{
    const struct destinations *destinations = job->destinations;
    struct media_report *report = job->report;
    input->threads = job->params->threads;
    input->max_reduction = job->ramp ? 1 : reduction_allowed(input, job->params);
    bool allows_planes = !job->ramp;
    for (int index = 0; index < destinations->result_count; index++) {
        const struct still_writer *writer = destinations->of[index].still_writer;
        allows_planes &= !writer || writer->takes_ycbcr;
    }
    if (still_decode(input, allows_planes))
        return -1;
    report->decode_ns = input->decode_ns;
    if (job->ramp)
        return animate(input, job);

    sc_picture *outputs[MAX_DESTINATIONS] = {0};
    int status = carve_picture(input, job, outputs);
    const int64_t start = sc_clock_ns();
    /* The first result goes last: it may be a stream, where a failure cannot be taken back. */
    for (int index = destinations->count - 1; index >= 0; index--) {
        if (!status && outputs[index] && destinations->of[index].still_writer &&
            !destination_is_withheld(&destinations->of[index]))
            status = encode(input, job, index, *outputs[index]);
        sc_picture_free(outputs[index]);
    }
    report->encode_ns = sc_clock_ns() - start;
    report->width = destinations->of[0].width;
    report->height = destinations->of[0].height;
    if (!status)
        reporter_progress(job->reporter, 1, 1.0);
    return status;
}
