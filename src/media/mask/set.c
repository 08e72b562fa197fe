#include "media/mask/set.h"

#include <string.h>

/* A still of a video is the frame nearest to --time, which begins no later than this after it. */
enum { NEAREST_FRAME_US = 55000 };

/* Forged timestamps are cut to this, so that sums of times cannot overflow. */
#define LATEST_US (INT64_MAX / 4)

static struct reporter *reporter_of(const struct mask_set *masks)
{
    return masks->input->source.reporter;
}

static sc_picture *blank_mask(const struct mask_set *masks)
{
    sc_picture *mask = mask_blank(masks->input->info.width, masks->input->info.height);
    if (!mask)
        fail_no_memory(reporter_of(masks));
    return mask;
}

static const sc_picture *fixed_mask(struct mask_set *masks, struct mask_layer *layer)
{
    if (!layer->fixed)
        layer->fixed = blank_mask(masks);
    return layer->fixed;
}

/* A field is carved as a whole picture, in which each of its rows also fills the next. */
static void cover_both_fields(const struct mask_set *masks, const sc_picture *mask)
{
    for (int y = mask->height - 1; masks->input->info.field_us && y > 0; y--)
        mask_raise_row(sc_picture_row(mask, 0, y), sc_picture_row(mask, 0, y - 1), mask->width);
}

/* The rectangle is known to overlap the picture. */
static void draw_rect(const sc_picture *mask, const struct media_rect *given)
{
    struct pixel_rect rect = {0};
    rect_in_pixels(&rect, given, mask->width, mask->height);
    for (int y = rect.y; y < rect.y + rect.height; y++)
        memset(sc_picture_row(mask, 0, y) + rect.x, UINT8_MAX, (size_t)rect.width);
}

static int64_t bounded(int64_t time_us)
{
    return time_us < 0 ? 0 : time_us > LATEST_US ? LATEST_US : time_us;
}

static int64_t mask_time(const struct mask_set *masks, int64_t time_us)
{
    return bounded(masks->input->source.rules.start_us) + bounded(time_us) + MEDIA_TIME_SLACK_US;
}

static int64_t next_change(const struct mask_layer *layer)
{
    int64_t soonest = layer->has_times ? layer->times_until_us : INT64_MAX;
    for (const struct mask_file *moving = layer->moving; moving; moving = moving->next)
        if (moving->until_us < soonest)
            soonest = moving->until_us;
    return soonest;
}

static bool masks_are_equal(const sc_picture *a, const sc_picture *b)
{
    for (int y = 0; y < a->height; y++)
        if (memcmp(sc_picture_row(a, 0, y), sc_picture_row(b, 0, y), (size_t)a->width) != 0)
            return false;
    return true;
}

/* Draws the rectangles that hold at this time. Returns when that set next changes. */
static int64_t draw_timed_rects(const struct mask_set *masks, enum mask_use use, int64_t time_us,
                                const sc_picture *mask)
{
    int64_t until_us = INT64_MAX;
    for (int i = 0; i < masks->region_count; i++) {
        const struct media_region *region = &masks->regions[i];
        if (region->use != use || region->span.end_us <= time_us)
            continue;
        const bool has_begun = region->span.start_us <= time_us;
        const int64_t change_us = has_begun ? region->span.end_us : region->span.start_us;
        if (has_begun)
            draw_rect(mask, &region->rect);
        if (change_us < until_us)
            until_us = change_us;
    }
    return until_us;
}

static int advance_layer(struct mask_set *masks, enum mask_use use, int64_t mask_time_us,
                         sc_picture **replaced)
{
    struct mask_layer *layer = &masks->layers[use];
    /* Both fields of a frame are carved alike, so its mask covers the moments of both. */
    const int64_t last_us = mask_time_us + bounded(masks->input->info.field_us);
    if (last_us < next_change(layer))
        return 0;
    sc_picture *merged = blank_mask(masks);
    if (!merged)
        return -1;
    if (layer->fixed)
        sc_picture_copy(merged, layer->fixed);
    layer->times_until_us = draw_timed_rects(masks, use, mask_time_us, merged);
    int status = 0;
    for (struct mask_file *moving = layer->moving; moving && !status; moving = moving->next) {
        status = mask_file_merge(moving, mask_time_us, merged);
        if (!status && last_us >= moving->until_us)
            status = mask_file_merge(moving, last_us, merged);
    }
    cover_both_fields(masks, merged);

    if (status || (layer->current && masks_are_equal(layer->current, merged))) {
        sc_picture_free(merged);
        return status;
    }
    *replaced = layer->current;
    layer->current = merged;
    return 0;
}

int mask_set_advance(struct mask_set *masks, int uses, int64_t time_us, sc_picture **replaced)
{
    for (int use = 0; use < uses; use++)
        if (mask_layer_changes(&masks->layers[use]) &&
            advance_layer(masks, use, mask_time(masks, time_us), &replaced[use]))
            return -1;
    return 0;
}

/* Only the masks to protect and to remove decide how much is removed. */
enum { MEASURED_USES = MASK_REMOVE + 1 };

/* NULL if there is no region of that use. */
static const sc_picture *mask_of(const struct mask_set *masks, enum mask_use use)
{
    const struct mask_layer *layer = &masks->layers[use];
    return layer->current ? layer->current : layer->fixed;
}

static int measure_masks(struct mask_set *masks)
{
    const int status = sc_measure_removal(&masks->removal, mask_of(masks, MASK_REMOVE),
                                          mask_of(masks, MASK_PROTECT));
    if (status == SC_ENOMEM)
        return fail_no_memory(reporter_of(masks));
    return status == SC_OK
               ? 0
               : fail_input(reporter_of(masks), "nothing would be left once the region is removed");
}

/* The time of the input at which a mask next changes, or -1 if none does while it is read. */
static int64_t next_time_to_measure(const struct mask_set *masks)
{
    const struct input_file *input = masks->input;
    const int64_t protect = next_change(&masks->layers[MASK_PROTECT]);
    const int64_t remove = next_change(&masks->layers[MASK_REMOVE]);
    const int64_t change = protect < remove ? protect : remove;
    int64_t length =
        input->info.duration_us ? input->info.duration_us : input->source.rules.length_us;
    if (!input->info.video && input->source.rules.start_us)
        length = NEAREST_FRAME_US;
    const int64_t time_us = change - mask_time(masks, 0);
    return time_us >= LATEST_US || (length && time_us + 2 * MEDIA_TIME_SLACK_US >= length)
               ? -1
               : time_us;
}

/* Every frame loses as many seams as the worst needs, so mask videos are read through first. */
static int measure_removal(struct mask_set *masks)
{
    for (int64_t time_us = 0; time_us >= 0; time_us = next_time_to_measure(masks)) {
        sc_picture *replaced[MEASURED_USES] = {0};
        const int status = mask_set_advance(masks, MEASURED_USES, time_us, replaced);
        const bool is_new = !time_us || replaced[MASK_PROTECT] || replaced[MASK_REMOVE];
        sc_picture_free(replaced[MASK_PROTECT]);
        sc_picture_free(replaced[MASK_REMOVE]);
        if (status || (is_new && measure_masks(masks)))
            return -1;
    }
    for (int use = 0; use < MEASURED_USES; use++) {
        masks->layers[use].times_until_us = 0;
        for (struct mask_file *moving = masks->layers[use].moving; moving; moving = moving->next)
            if (mask_file_rewind(moving))
                return -1;
    }
    return 0;
}

void mask_set_conclude(struct mask_set *masks)
{
    for (int use = 0; use < MASK_USES; use++) {
        for (struct mask_file *moving = masks->layers[use].moving; moving; moving = moving->next) {
            mask_file_warn_if_unmarked(moving);
            mask_file_warn_if_out_of_step(moving, &masks->input->info);
        }
    }
}

static int add_rect(struct mask_set *masks, struct mask_layer *layer,
                    const struct media_region *region)
{
    const struct media_info *info = &masks->input->info;
    struct pixel_rect rect;
    if (!rect_in_pixels(&rect, &region->rect, info->width, info->height))
        return fail_input(reporter_of(masks), "a rectangle to %s is outside the %dx%d picture",
                          region->use == MASK_REMOVE ? "remove" : "protect", info->width,
                          info->height);
    if (region->span.end_us)
        layer->has_times = true;
    else if (fixed_mask(masks, layer))
        draw_rect(layer->fixed, &region->rect);
    else
        return -1;
    return 0;
}

/* A mask that cannot change is merged at once, and closed. */
static int add_mask(struct mask_set *masks, struct mask_layer *layer,
                    const struct media_region *region)
{
    if (mask_file_push(&layer->moving, region, &masks->input->source))
        return -1;
    if (layer->moving->file.video && masks->input->video)
        return 0;
    if (!fixed_mask(masks, layer) || mask_file_merge(layer->moving, 0, layer->fixed))
        return -1;
    mask_file_warn_if_unmarked(layer->moving);
    mask_file_pop(&layer->moving);
    return 0;
}

int mask_set_open(struct mask_set *masks, const struct input_file *input,
                  const struct media_region *list, int count)
{
    *masks = (struct mask_set){.input = input, .regions = list, .region_count = count};
    for (const struct media_region *region = list; count--; region++) {
        struct mask_layer *layer = &masks->layers[region->use];
        if ((region->mask_path ? add_mask : add_rect)(masks, layer, region))
            return -1;
    }
    for (int use = 0; use < MASK_USES; use++)
        if (masks->layers[use].fixed && !mask_layer_changes(&masks->layers[use]))
            cover_both_fields(masks, masks->layers[use].fixed);
    if (mask_layer_is_used(&masks->layers[MASK_REMOVE]))
        return measure_removal(masks);
    masks->removal = (sc_removal){.width = input->info.width, .height = input->info.height};
    return 0;
}

void mask_set_close(struct mask_set *masks)
{
    for (int use = 0; use < MASK_USES; use++) {
        struct mask_layer *layer = &masks->layers[use];
        while (layer->moving)
            mask_file_pop(&layer->moving);
        sc_picture_free(layer->fixed);
        sc_picture_free(layer->current);
    }
    *masks = (struct mask_set){0};
}
