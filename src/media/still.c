/* The flow of a photo: decode, turn upright, carve, convert, encode. Each picture is released as
 * soon as the next exists, since the peak of memory is what limits a batch. */
#include "media/still.h"

int still_open(struct still_input *input, const struct still_reader *reader, struct source *source,
               struct media_info *info)
{
    *input = (struct still_input){
        .reader = reader, .source = source, .fd = source->fd, .reporter = source->reporter};
    if (reader->read_header(input) ||
        source_check_size(source, input->picture.width, input->picture.height))
        return -1;
    const bool transpose = input->orientation.transpose;
    *info = (struct media_info){
        .width = transpose ? input->picture.height : input->picture.width,
        .height = transpose ? input->picture.width : input->picture.height,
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

static void replace_picture(struct still_input *input, sc_picture *successor)
{
    sc_picture_free(input->storage);
    input->storage = successor;
    input->picture = *successor;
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

static int decode_upright(struct still_input *input, const struct still_writer *writer)
{
    if (input->reader->read_pixels(input, !writer || writer->takes_ycbcr))
        return -1;
    close_decoder(input);
    if (orientation_is_upright(input->orientation))
        return 0;

    sc_picture *upright = orientation_apply(&input->picture, input->orientation);
    if (!upright)
        return fail_no_memory(input->reporter);
    replace_picture(input, upright);
    if (input->orientation.transpose)
        transpose_jpeg_coding(&input->metadata.jpeg);
    return 0;
}

static int relay_progress(void *reporter, int permille)
{
    reporter_progress(reporter, 0, permille / 1000.0);
    return 0;
}

/* A stream of one frame rather than sc_carve(), for the sake of its statistics. */
static int carve_picture(struct still_input *input, const struct media_job *job)
{
    sc_params params = reporter_adopt_params(job->reporter, job->params, 1);
    if (job->reporter->channel->listener.progress)
        params.progress = relay_progress;

    sc_stream *stream;
    const sc_result *result;
    int status = sc_stream_open(&stream, &input->picture, &params);
    if (status == SC_OK)
        status = sc_stream_push(stream, &input->picture, 0, NULL);
    if (status == SC_OK) {
        sc_stream_flush(stream);
        status = sc_stream_pull(stream, &result);
    }
    if (status == SC_OK) {
        job->report->carving = *sc_stream_stats(stream);
        replace_picture(input, result->picture);
        for (int view = 0; view < MEDIA_VIEW_COUNT; view++)
            input->views[view] = destinations_picture(job->destinations, 1 + view, result);
    }
    sc_stream_close(stream);
    return status == SC_OK ? 0 : fail_input(job->reporter, "%s", sc_strerror(status));
}

static int encode_all(struct still_input *input, const struct media_job *job)
{
    for (int view = 0; view < MEDIA_VIEW_COUNT; view++) {
        /* A view's colours are its own, so the photo's profile would misdescribe them. */
        struct still_metadata none = {0};
        const struct destination *destination = &job->destinations->of[1 + view];
        if (input->views[view] && destination->still_writer &&
            still_write(destination, input->views[view], &none, false))
            return -1;
    }
    const struct destination *result = &job->destinations->of[0];
    if (!result->still_writer)
        return 0;
    return still_write(result, &input->picture, &input->metadata, input->orientation.transpose);
}

int still_carve(struct still_input *input, const struct media_job *job)
{
    struct media_report *report = job->report;
    int64_t start = media_clock_ns();
    if (decode_upright(input, job->destinations->of[0].still_writer))
        return -1;
    report->decode_ns = media_clock_ns() - start;

    if (carve_picture(input, job))
        return -1;
    report->width = input->picture.width;
    report->height = input->picture.height;

    start = media_clock_ns();
    if (encode_all(input, job))
        return -1;
    report->encode_ns = media_clock_ns() - start;
    reporter_progress(job->reporter, 1, 1.0);
    return 0;
}

void still_close(struct still_input *input)
{
    close_decoder(input);
    sc_picture_free(input->storage);
    for (int product = 0; product < MEDIA_VIEW_COUNT; product++)
        sc_picture_free(input->views[product]);
    metadata_release(&input->metadata);
}
