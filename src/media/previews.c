#include "media/previews.h"

#include <stdlib.h>
#include <string.h>

#include "media/still/paint.h"
#include "media/thumbnail.h"

/* The first frames of a shot may be part of a fade or a dissolve. */
enum { SETTLED_US = 500000 };

/* How well a frame stands for its shot. */
enum merit { ANY_FRAME = 1, SETTLED_FRAME, FAULTY_FRAME };

static double length_of(struct media_span span)
{
    return (double)span.end_us - (double)span.start_us;
}

static bool matters_more(const struct media_shot_tally *a, const struct media_shot_tally *b)
{
    return a->faulty_us != b->faulty_us ? a->faulty_us > b->faulty_us
                                        : length_of(a->span) > length_of(b->span);
}

static void clear_preview(struct media_preview *preview)
{
    for (int i = 0; i <= SC_MOST_SIZES; i++)
        free(preview->thumbnails[i].bytes);
    *preview = (struct media_preview){0};
}

/* Returns false if every shot that is held matters as much as the current one. */
static bool make_room(struct media_previews *previews, int most)
{
    if (previews->count < most)
        return true;
    struct media_preview *least = previews->of, *end = previews->of + previews->count;
    for (struct media_preview *other = least + 1; other < end; other++)
        if (!matters_more(&other->shot, &least->shot))
            least = other;
    if (!matters_more(&previews->current, &least->shot))
        return false;
    clear_preview(least);
    memmove(least, least + 1, (size_t)(end - least - 1) * sizeof *least);
    previews->of[--previews->count] = (struct media_preview){0};
    return true;
}

static int capture(struct media_preview *preview, const struct destinations *destinations,
                   const sc_picture *source, const struct colour_space *space,
                   const sc_result *result)
{
    int status =
        thumbnail_make(&preview->thumbnails[0], &destinations->of[0], source, space, false);
    for (int index = 0; !status && index < destinations->result_count; index++) {
        const struct destination *destination = &destinations->of[index];
        const sc_layout *layout = result->layouts[index];
        for (int i = 0; i < layout->fault_count && preview->box_count < MEDIA_MOST_BOXES; i++)
            preview->boxes[preview->box_count++] = layout->faults[i].object.box;
        status = thumbnail_make(&preview->thumbnails[1 + index], destination,
                                destinations_picture(destinations, index, result), space,
                                !destination_may_hold_alpha(destination));
    }
    return status;
}

int previews_add_frame(struct media_previews *previews, const struct destinations *destinations,
                       const sc_picture *source, const struct colour_space *space,
                       const sc_result *result, struct media_span span)
{
    const int most = destinations->of[0].output->most_previews;
    if (!most)
        return 0;
    if (!previews->of && !(previews->of = calloc((size_t)most, sizeof *previews->of)))
        return fail_no_memory(destinations->of[0].reporter);
    bool is_new = !previews->shot_count, is_faulty = false;
    for (int index = 0; index < destinations->result_count; index++) {
        is_new |= result->layouts[index]->is_new != 0;
        is_faulty |= result->layouts[index]->fault_count > 0;
    }
    if (is_new) {
        previews->shot_count++;
        previews->current = (struct media_shot_tally){.span = span};
        previews->merit = 0;
    }
    previews->current.span.end_us = span.end_us;
    previews->current.faulty_us += is_faulty ? length_of(span) : 0;
    if (!previews->merit && !make_room(previews, most))
        return 0;

    previews->count += !previews->merit;
    struct media_preview *preview = &previews->of[previews->count - 1];
    const double age_us = (double)span.start_us - (double)previews->current.span.start_us;
    const int merit = is_faulty ? FAULTY_FRAME : age_us >= SETTLED_US ? SETTLED_FRAME : ANY_FRAME;
    int status = 0;
    if (merit > previews->merit) {
        previews->merit = merit;
        clear_preview(preview);
        preview->time_us = span.start_us;
        status = capture(preview, destinations, source, space, result);
    }
    preview->shot = previews->current;
    return status;
}

void previews_release(struct media_previews *previews)
{
    for (int i = 0; i < previews->count; i++)
        clear_preview(&previews->of[i]);
    free(previews->of);
}
