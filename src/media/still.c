/* The flow of a photo: decode, turn upright, crop, carve, convert, encode. Each picture is released
 * as soon as the next exists, since the peak of memory is what limits a batch. */
#include "media/still.h"

#include "media/bars.h"
#include "media/convert.h"
#include "media/module.h"

enum { USUAL_RAMP_US = 3000000 };

/* The size depends on the pixels, so they are decoded early: not as planes, since neither the
 * writers nor the offsets are known yet. */
static int trim_bars(struct still_input *input)
{
    if (still_decode(input, false))
        return -1;
    struct bars bars = {0};
    bars_examine(&bars, &input->picture);
    struct crop *crop = &input->source->crop;
    crop->kept = bars_content(&bars, crop->full_width, crop->full_height);
    input->picture = picture_part(&input->picture, crop->kept);
    return 0;
}

int still_open(struct still_input *input, const struct still_reader *reader, struct source *source,
               struct media_info *info)
{
    *input = (struct still_input){
        .reader = reader, .source = source, .fd = source->fd, .reporter = source->reporter};
    const sc_picture *stored = &input->picture;
    if (reader->read_header(input) || source_check_size(source, stored->width, stored->height))
        return -1;
    const bool transpose = input->orientation.transpose;
    if (crop_resolve(&source->crop, &source->rules, transpose ? stored->height : stored->width,
                     transpose ? stored->width : stored->height, input->reporter) ||
        (source->rules.crop == MEDIA_CROP_BARS && trim_bars(input)))
        return -1;
    *info = (struct media_info){
        .width = source->crop.kept.width,
        .height = source->crop.kept.height,
        .aspect_num = 1,
        .aspect_den = 1,
        .frames = 1,
        .format = format_by_id(reader->format),
    };
    return 0;
}

static void close_decoder(struct still_input *input)
{
    if (input->decoder)
        input->reader->close(input->decoder);
    input->decoder = NULL;
}

static void release_pixels(struct still_input *input)
{
    sc_picture_free(input->storage);
    input->storage = NULL;
}

static void transpose_jpeg_coding(struct jpeg_coding *coding)
{
    for (int c = 0; c < coding->component_count; c++) {
        struct jpeg_component_coding *turned = &coding->components[c];
        const struct jpeg_component_coding stored = *turned;
        turned->sampling_x = stored.sampling_y;
        turned->sampling_y = stored.sampling_x;
        for (int i = 0; i < 64; i++)
            turned->quantisation[i] = stored.quantisation[i % 8 * 8 + i / 8];
    }
}

static int turn_upright(struct still_input *input)
{
    if (orientation_is_upright(input->orientation))
        return 0;
    sc_picture *upright = orientation_apply(&input->picture, input->orientation);
    if (!upright)
        return fail_no_memory(input->reporter);
    release_pixels(input);
    input->storage = upright;
    input->picture = *upright;
    if (input->orientation.transpose)
        transpose_jpeg_coding(&input->metadata.jpeg);
    return 0;
}

int still_decode(struct still_input *input, bool allow_planes)
{
    if (input->is_decoded)
        return 0;
    const int64_t start = sc_clock_ns();
    if (input->reader->read_pixels(input, allow_planes))
        return -1;
    close_decoder(input);
    if (turn_upright(input))
        return -1;
    input->picture = picture_part(&input->picture, input->source->crop.kept);
    input->is_decoded = true;
    input->decode_ns = sc_clock_ns() - start;
    return 0;
}

static int relay_progress(void *reporter, int permille)
{
    reporter_progress(reporter, 0, permille / 1000.0);
    return 0;
}

static int carve_frame(sc_stream *stream, const sc_picture *picture, const struct media_job *job,
                       sc_picture *products[MAX_DESTINATIONS])
{
    sc_frame frame = SC_FRAME(.picture = picture);
    if (guides_lend(job->guides, &frame))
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
        products[index] = destinations_picture(job->destinations, index, result);
    const int settled = guides_settle(job->guides, result);
    job->report->carving = *sc_stream_stats(stream);
    return settled;
}

/* Gives a picture for each destination, after a failure too. */
static int carve_picture(struct still_input *input, const struct media_job *job,
                         sc_picture *products[MAX_DESTINATIONS])
{
    sc_params params = reporter_adopt_params(job->reporter, job->params, 1);
    if (job->reporter->channel->listener.progress)
        params.progress = relay_progress;
    sc_stream *stream;
    const int opened = sc_stream_open(&stream, &input->picture, &params);
    const int status = opened == SC_OK ? carve_frame(stream, &input->picture, job, products)
                                       : fail_library(job->reporter, opened);
    sc_stream_close(stream);
    release_pixels(input);
    return status;
}

static int encode(const struct still_input *input, const struct media_job *job,
                  const struct destination *destination, sc_picture picture)
{
    /* A view's colours are its own, so the photo's profile would misdescribe them. */
    struct still_metadata metadata = {0};
    const struct exif_changes changes = {.transposed = input->orientation.transpose,
                                         .made_square = job->square_pixels};
    const int status = destination->is_view || metadata_copy(&metadata, &input->metadata)
                           ? still_write(destination, &picture, &metadata, changes)
                           : fail_no_memory(job->reporter);
    metadata_release(&metadata);
    return status;
}

static bool results_take_planes(const struct destinations *destinations)
{
    for (int index = 0; index < destinations->result_count; index++) {
        const struct still_writer *writer = destinations->of[index].still_writer;
        if (writer && !writer->takes_ycbcr)
            return false;
    }
    return true;
}

static int animate(struct still_input *input, const struct media_job *job)
{
    const struct video_module *video = module_load_video(job->reporter);
    if (!video)
        return -1;
    if (input->picture.colour == SC_YCBCR)
        convert_ycbcr_to_rgb(&input->picture);
    const int64_t length_us = input->source->rules.length_us;
    const struct video_still still = {&input->picture, &input->metadata,
                                      length_us ? length_us : USUAL_RAMP_US};
    return video->animate(&still, job);
}

int still_carve(struct still_input *input, const struct media_job *job)
{
    const struct destinations *destinations = job->destinations;
    struct media_report *report = job->report;
    if (still_decode(input, !job->ramp && results_take_planes(destinations)))
        return -1;
    report->decode_ns = input->decode_ns;
    if (job->ramp)
        return animate(input, job);

    sc_picture *products[MAX_DESTINATIONS] = {0};
    int status = carve_picture(input, job, products);
    const int64_t start = sc_clock_ns();
    /* The first result goes last: it may be a stream, where a failure cannot be taken back. */
    for (int index = destinations->count - 1; index >= 0; index--) {
        if (!status && products[index] && destinations->of[index].still_writer)
            status = encode(input, job, &destinations->of[index], *products[index]);
        sc_picture_free(products[index]);
    }
    report->encode_ns = sc_clock_ns() - start;
    report->width = destinations->of[0].width;
    report->height = destinations->of[0].height;
    if (!status)
        reporter_progress(job->reporter, 1, 1.0);
    return status;
}

void still_close(struct still_input *input)
{
    close_decoder(input);
    release_pixels(input);
    metadata_release(&input->metadata);
}
