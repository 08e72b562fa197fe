#include "media/modules/ffmpeg/pipeline/halving.h"

#include "media/convert.h"

/* Results must be this much smaller, to leave detail for a split, which enlarges its layers. */
enum { LEAST_REDUCTION = 3 };

/* At -O2, compilers vectorise only loops of a fixed length. */
enum { RUN = 16 };

/* Regions, maps and views are measured in the source's pixels, so they rule out halving. */
static bool needs_full_size(const struct media_job *job)
{
    const sc_params *params = job->params;
    for (int use = 0; use < MASK_USES; use++) {
        const struct mask_layer *layer = &job->frame_inputs->masks->layers[use];
        if (layer->fixed || mask_layer_changes(layer))
            return true;
    }
    return params->map || params->saves_maps || params->views || params->zooms ||
           params->look != SC_LOOK_DEFAULT || !params->size_count;
}

void halving_choose(struct pipeline *pipeline)
{
    const struct video_input *input = pipeline->input;
    const sc_params *params = pipeline->job->params;
    pipeline->layout = input->cropped;
    const sc_picture shape = picture_shape(&input->cropped);
    /* --fill may later add colour or alpha to the frames, so grey ones are not halved. */
    if (needs_full_size(pipeline->job) || pipeline->read.reader.preparer.keeps_fields ||
        input->still || params->fill == SC_FILL_TRANSPARENT || shape.colour == SC_GREY ||
        shape.flags & (SC_PACKED | SC_ALPHA) || shape.width % (2 << shape.chroma_shift_x) ||
        shape.height % (2 << shape.chroma_shift_y) ||
        !sc_needs_foresight(&shape, video_input_period_us(input)))
        return;
    for (int i = 0; i < params->size_count; i++) {
        sc_size size = params->sizes[i];
        const int width = size.width ? size.width : shape.width;
        const int height = size.height ? size.height : shape.height;
        if (!size.scaled_width || size.scaled_width > width / LEAST_REDUCTION ||
            !size.scaled_height || size.scaled_height > height / LEAST_REDUCTION)
            return;
        size.width = (width + 1) / 2;
        size.height = (height + 1) / 2;
        pipeline->halved_sizes[i] = size;
    }
    pipeline->halves = true;
    pipeline->layout.width /= 2;
    pipeline->layout.height /= 2;
    reporter_log(pipeline->job->reporter, SC_LOG_INFO, "halving its frames first");
}

struct rows {
    const uint8_t *above, *upper, *lower, *below;
};

static av_always_inline int sum_of_two(const uint8_t *row, int depth, ptrdiff_t x)
{
    if (depth > 8)
        return (int)(sample_get(row, depth, x) + sample_get(row, depth, x + 1));
    /* Loading both samples as one word spares the vectorised loop a shuffle. */
    uint16_t pair;
    memcpy(&pair, row + x, sizeof pair);
    return (pair & UINT8_MAX) + (pair >> 8);
}

/* Weighs samples by -1, 9, 9, -1 along each axis, since the plain mean of four softens the result.
 * `left` and `right` are 1 where there is a neighbour on that side, and otherwise 0. */
static av_always_inline unsigned halved_sample(struct rows rows, ptrdiff_t x, int left, int right,
                                               int depth, int peak)
{
    const int inner = sum_of_two(rows.upper, depth, x) + sum_of_two(rows.lower, depth, x);
    /* The left and right pairs each include inner samples, hence 11 below in place of 10. */
    const int outer =
        sum_of_two(rows.above, depth, x) + sum_of_two(rows.below, depth, x) +
        sum_of_two(rows.upper, depth, x - left) + sum_of_two(rows.lower, depth, x - left) +
        sum_of_two(rows.upper, depth, x + right) + sum_of_two(rows.lower, depth, x + right);
    const int sum = 11 * inner - outer + 16;
    /* The narrower type doubles the samples in a vector. */
    if (depth <= 8) {
        const int16_t value = (int16_t)((int16_t)sum >> 5), positive = value < 0 ? 0 : value;
        return (unsigned)(positive > UINT8_MAX ? UINT8_MAX : positive);
    }
    return (unsigned)av_clip_c(sum >> 5, 0, peak);
}

static av_noinline void halve_row(uint8_t *restrict to, struct rows rows, int width, int depth)
{
    const int peak = (1 << depth) - 1;
    sample_set(to, depth, 0, halved_sample(rows, 0, 0, width > 1, depth, peak));
    ptrdiff_t x = 1;
    for (; depth > 8 && x + RUN < width; x += RUN)
        for (int i = 0; i < RUN; i++)
            sample_set(to, 16, x + i, halved_sample(rows, 2 * (x + i), 1, 1, 16, peak));
    for (; x + RUN < width; x += RUN)
        for (int i = 0; i < RUN; i++)
            sample_set(to, 8, x + i, halved_sample(rows, 2 * (x + i), 1, 1, 8, peak));
    for (; x < width; x++)
        sample_set(to, depth, x, halved_sample(rows, 2 * x, 1, x + 1 < width, depth, peak));
}

static void halve(const sc_picture *half, const sc_picture *whole)
{
    for (int index = 0; index < sc_plane_count(half); index++) {
        const struct sc_plane to = sc_picture_plane(half, index);
        const struct sc_plane from = sc_picture_plane(whole, index);
        for (int y = 0; y < to.height; y++) {
            const struct rows rows = {.above = sc_plane_row(&from, FFMAX(2 * y - 1, 0)),
                                      .upper = sc_plane_row(&from, 2 * y),
                                      .lower = sc_plane_row(&from, 2 * y + 1),
                                      .below =
                                          sc_plane_row(&from, FFMIN(2 * y + 2, from.height - 1))};
            halve_row(sc_plane_row(&to, y), rows, to.width, half->depth);
        }
    }
}

int halving_apply(const struct pipeline *pipeline, struct frame_pool *pool, AVFrame **frame)
{
    if (!pipeline->halves)
        return 0;
    const struct frame_layout layout = pipeline->layout;
    AVFrame *halved = av_frame_alloc();
    if (!halved)
        return fail_no_memory(pipeline->job->reporter);
    halved->width = layout.width;
    halved->height = layout.height;
    halved->format = layout.format;
    const int status = frame_pool_fill(pool, halved, layout.width, layout.height);
    if (!status) {
        const sc_picture whole = picture_of_frame(*frame, &pipeline->input->cropped);
        const sc_picture half = picture_of_frame(halved, &layout);
        halve(&half, &whole);
    }
    av_frame_free(frame);
    *frame = halved;
    return status ? fail_no_memory(pipeline->job->reporter) : 0;
}
