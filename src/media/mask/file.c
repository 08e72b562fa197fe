#include "media/mask/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Whether the mask has the picture's aspect ratio, to within a pixel of either. */
static bool has_proportions(const struct crop *fit, int width, int height)
{
    return llabs((int64_t)width * fit->full_height - (int64_t)height * fit->full_width) <=
           sc_max(sc_max(width, height), sc_max(fit->full_width, fit->full_height));
}

static bool has_size(const struct crop *fit, int width, int height)
{
    return width == fit->full_width && height == fit->full_height;
}

/* Decides whether the mask was made for the whole picture or for the cropped one. */
static int find_fit(struct mask_file *mask, const struct crop *crop)
{
    const int width = mask->file.info.width, height = mask->file.info.height;
    const struct pixel_rect kept = {.width = crop->kept.width, .height = crop->kept.height};
    const struct crop cropped = {kept.width, kept.height, kept};
    const bool is_for_cropped =
        !has_size(crop, width, height) && has_proportions(&cropped, width, height);
    mask->fit = is_for_cropped ? cropped : *crop;
    if (has_proportions(&mask->fit, width, height))
        return 0;

    const char *path = mask->reporter.channel->input_path;
    if (crop_keeps_all(crop))
        return fail_input(
            &mask->reporter,
            "a mask of %dx%d does not have the proportions of the %dx%d picture in %s", width,
            height, crop->full_width, crop->full_height, path);
    return fail_input(&mask->reporter,
                      "a mask of %dx%d does not have the proportions of the %dx%d picture, or of "
                      "the %dx%d that it is cropped from, in %s",
                      width, height, kept.width, kept.height, crop->full_width, crop->full_height,
                      path);
}

/* Gives the mask's picture at that time, and notes until when it holds. */
static int read_picture(struct mask_file *mask, int64_t time_us, sc_picture *picture)
{
    struct input_file *file = &mask->file;
    struct video_frame frame = {.until_us = INT64_MAX};
    if (file->video ? file->video_module->frame_at(file->video, time_us, &frame)
                    : still_decode(&file->still, true))
        return -1;
    *picture = file->video ? frame.picture : file->still.picture;
    const bool has_ended = frame.until_us <= time_us;
    mask->end_us = has_ended ? frame.until_us : 0;
    mask->until_us = has_ended ? INT64_MAX : frame.until_us;
    return 0;
}

/* A mask video counts as binary only if all frames are, since one empty frame can look so. */
static int find_levels(struct mask_file *mask)
{
    bool is_binary = true;
    for (int64_t time_us = 0; is_binary && time_us < INT64_MAX; time_us = mask->until_us) {
        sc_picture picture;
        if (read_picture(mask, time_us, &picture))
            return -1;
        is_binary = mask_is_binary(&picture);
    }
    /* In a map of importance, nearly black and nearly white are levels like any other. */
    const bool is_exact = mask->file.still.metadata.lossless || mask->use == MASK_IMPORTANCE;
    mask->levels = is_binary ? MASK_BINARY : is_exact ? MASK_EXACT : MASK_NOISY;
    return mask_file_rewind(mask);
}

int mask_file_push(struct mask_file **list, const struct media_region *region,
                   const struct source *input)
{
    struct mask_file *mask = malloc(sizeof *mask);
    if (!mask)
        return fail_no_memory(input->reporter);
    *mask = (struct mask_file){
        .next = *list,
        .reporter = {.channel = input->reporter->channel, .side_input_path = region->mask_path},
        .use = region->use,
    };
    *list = mask;
    struct source *source = &mask->file.source;
    const struct media_reading rules = {.max_pixels = input->rules.max_pixels};
    if (source_open(source, region->mask_path, &rules, &mask->reporter) || source_rewind(source) ||
        input_file_read_header(&mask->file) || find_fit(mask, &input->crop))
        return -1;
    return find_levels(mask);
}

void mask_file_pop(struct mask_file **list)
{
    struct mask_file *mask = *list;
    *list = mask->next;
    sc_picture_free(mask->weights);
    input_file_close(&mask->file);
    free(mask);
}

/* Lines of the mask: from `first` up to, but not including, `end`. */
struct footprint {
    int first, end;
};

static struct footprint footprint_of(int line, int picture_side, int mask_side)
{
    return (struct footprint){
        .first = (int)((int64_t)line * mask_side / picture_side),
        .end = (int)(((int64_t)(line + 1) * mask_side + picture_side - 1) / picture_side),
    };
}

static void scale_row(uint8_t *scaled, const uint8_t *row, const struct footprint *columns,
                      int width)
{
    for (int x = 0; x < width; x++) {
        uint8_t weight = row[columns[x].end - 1];
        for (int i = columns[x].first; i < columns[x].end - 1; i++)
            weight = weight > row[i] ? weight : row[i];
        scaled[x] = weight;
    }
}

static void merge_row(struct mask_file *mask, const sc_picture *merged, int y,
                      const uint8_t *weights)
{
    mask->peak =
        sc_max(mask->peak, mask_raise_row(sc_picture_row(merged, 0, y), weights, merged->width));
}

/* A pixel gets the greatest weight that touches it, so that nothing marked is left uncovered. */
static int merge_scaled(struct mask_file *mask, const sc_picture *merged)
{
    const sc_picture *weights = mask->weights;
    const struct crop *fit = &mask->fit;
    const size_t width = (size_t)merged->width, mask_width = (size_t)weights->width;
    struct footprint *columns = malloc(width * sizeof *columns + width + 2 * mask_width);
    if (!columns)
        return fail_no_memory(&mask->reporter);
    uint8_t *scaled = (uint8_t *)(columns + width), *band = scaled + width;
    uint8_t *scaled_band = band + mask_width; /* what `scaled` was made of */
    for (int x = 0; x < merged->width; x++)
        columns[x] = footprint_of(fit->kept.x + x, fit->full_width, weights->width);

    for (int y = 0; y < merged->height; y++) {
        const struct footprint rows =
            footprint_of(fit->kept.y + y, fit->full_height, weights->height);
        memset(band, 0, mask_width);
        for (int i = rows.first; i < rows.end; i++)
            mask_raise_row(band, sc_picture_row(weights, 0, i), weights->width);
        if (!y || memcmp(band, scaled_band, mask_width) != 0) {
            scale_row(scaled, band, columns, merged->width);
            memcpy(scaled_band, band, mask_width);
        }
        merge_row(mask, merged, y, scaled);
    }
    free(columns);
    return 0;
}

int mask_file_merge(struct mask_file *mask, int64_t time_us, const sc_picture *merged)
{
    if (time_us >= mask->until_us) {
        sc_picture picture;
        if (read_picture(mask, time_us, &picture))
            return -1;
        sc_picture_free(mask->weights);
        if (!(mask->weights = mask_weights(&picture, mask->levels)))
            return fail_no_memory(&mask->reporter);
    }
    if (!has_size(&mask->fit, mask->weights->width, mask->weights->height))
        return merge_scaled(mask, merged);
    const sc_picture part = picture_part(mask->weights, mask->fit.kept);
    for (int y = 0; y < part.height; y++)
        merge_row(mask, merged, y, sc_picture_row(&part, 0, y));
    return 0;
}

int mask_file_rewind(struct mask_file *mask)
{
    struct input_file *file = &mask->file;
    mask->until_us = INT64_MIN;
    mask->end_us = 0;
    if (!file->video)
        return 0;
    file->video_module->close(file->video);
    file->video = NULL;
    return source_rewind(&file->source) ? -1 : input_file_read_header(file);
}

void mask_file_warn_if_unmarked(struct mask_file *mask)
{
    static const char *const purposes[MASK_USES] = {[MASK_PROTECT] = "to protect",
                                                    [MASK_REMOVE] = "to remove",
                                                    [MASK_IMPORTANCE] = "as important"};
    if (!mask->peak)
        reporter_log(&mask->reporter, SC_LOG_WARNING, "marks nothing %s", purposes[mask->use]);
    else if (mask->peak < SC_MASK_FULL && mask->use == MASK_REMOVE)
        reporter_log(&mask->reporter, SC_LOG_WARNING,
                     "is nowhere white, so what it marks only gives way sooner");
    else if (mask->peak < SC_MASK_FULL / 2)
        reporter_log(&mask->reporter, SC_LOG_WARNING, "is nowhere brighter than %d of 255",
                     mask->peak);
}

/* A header's duration may be that of a longer audio track, so a mask that seems short is warned of
 * only if it was seen to end, or has as many frames as the video. */
void mask_file_warn_if_out_of_step(struct mask_file *mask, const struct media_info *video)
{
    const struct media_info *own = &mask->file.info;
    const double length = (double)own->whole_duration_us, wanted = (double)video->whole_duration_us;
    const bool are_known = own->whole_frames > 1 && video->whole_frames > 1;
    const double slack = are_known ? 1.5 * fmax(length / (double)own->whole_frames,
                                                wanted / (double)video->whole_frames)
                                   : 0;
    const bool is_paired = own->whole_frames == video->whole_frames;
    const char *path = mask->reporter.channel->input_path;
    if (are_known && (length > wanted + slack || (is_paired && length < wanted - slack)))
        reporter_log(&mask->reporter, SC_LOG_WARNING,
                     "lasts %g s, and %s %g s; masks go by time, so check its frame rate",
                     length / 1e6, path, wanted / 1e6);
    else if (mask->end_us)
        reporter_log(&mask->reporter, SC_LOG_WARNING,
                     "ends at %g s, before %s does; its last mask serves for the rest",
                     (double)mask->end_us / 1e6, path);
}
