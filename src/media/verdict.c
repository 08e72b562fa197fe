#include "media/verdict.h"

#include <math.h>
#include <stdlib.h>

/* Returns `items` with room for one more, or NULL. The capacity is always the next power of two. */
static void *make_room(void *items, int count, size_t item_size)
{
    return count & (count - 1) ? items
                               : realloc(items, (count ? 2 * (size_t)count : 1) * item_size);
}

static bool begin_shot(struct media_verdict *verdict, const sc_layout *layout,
                       struct media_span span)
{
    struct media_shot *shots = make_room(verdict->shots, verdict->shot_count, sizeof *shots);
    if (!shots)
        return false;
    verdict->shots = shots;
    sc_placement *layers = calloc((size_t)layout->layer_count + 1, sizeof *layers);
    if (!layers)
        return false;
    for (int i = 0; i < layout->layer_count; i++)
        layers[i] = layout->layers[i];
    shots[verdict->shot_count++] = (struct media_shot){span, layers, layout->layer_count};
    return true;
}

/* The gap between two boxes on the axis where it is larger. It is negative if they overlap. */
static double gap_between(sc_box a, sc_box b)
{
    return fmax(fmax(a.left - b.right, b.left - a.right), fmax(a.top - b.bottom, b.top - a.bottom));
}

static double distance_between(sc_box a, sc_box b)
{
    return fabs(a.left - b.left) + fabs(a.top - b.top) + fabs(a.right - b.right) +
           fabs(a.bottom - b.bottom);
}

/* How far a fault is from a run, which is without end if it is of another kind. In a new shot, only
 * an object in the same place can be the same. */
static double distance_to(const struct media_fault *run, const sc_fault *fault, bool is_new_shot)
{
    return run->first.kind == fault->kind && run->first.object.kind == fault->object.kind &&
                   (!is_new_shot || gap_between(run->latest, fault->object.box) < 0)
               ? distance_between(run->latest, fault->object.box)
               : HUGE_VAL;
}

/* A fault continues the nearest run that lasted until `previous_end_us` and is no nearer to a later
 * fault of the layout, or else begins one. */
static bool add_fault(struct media_verdict *verdict, const sc_layout *layout, int index,
                      struct media_span span, int64_t previous_end_us)
{
    const sc_fault *fault = &layout->faults[index];
    struct media_fault *nearest = NULL;
    double least = HUGE_VAL;
    for (int i = verdict->first_open_fault; i < verdict->fault_count; i++) {
        struct media_fault *run = &verdict->faults[i];
        const double distance = distance_to(run, fault, layout->is_new);
        bool is_best = run->span.end_us == previous_end_us && distance < least;
        for (int j = index + 1; is_best && j < layout->fault_count; j++)
            is_best = distance <= distance_to(run, &layout->faults[j], layout->is_new);
        if (is_best) {
            nearest = run;
            least = distance;
        }
    }
    if (nearest) {
        nearest->span.end_us = span.end_us;
        nearest->latest = fault->object.box;
        return true;
    }
    struct media_fault *faults = make_room(verdict->faults, verdict->fault_count, sizeof *faults);
    if (!faults)
        return false;
    verdict->faults = faults;
    faults[verdict->fault_count++] = (struct media_fault){span, *fault, fault->object.box};
    return true;
}

bool verdict_add_frame(struct media_verdict *verdict, const sc_layout *layout,
                       struct media_span span)
{
    const int64_t previous_end_us =
        verdict->shot_count ? verdict->shots[verdict->shot_count - 1].span.end_us : INT64_MIN;
    /* Each frame needs an end of its own, by which the runs that reach it are known. */
    if (span.end_us <= previous_end_us && previous_end_us < INT64_MAX)
        span.end_us = previous_end_us + 1;
    if ((layout->is_new || !verdict->shot_count) && !begin_shot(verdict, layout, span))
        return false;
    verdict->shots[verdict->shot_count - 1].span.end_us = span.end_us;

    while (verdict->first_open_fault < verdict->fault_count &&
           verdict->faults[verdict->first_open_fault].span.end_us != previous_end_us)
        verdict->first_open_fault++;
    for (int i = 0; i < layout->fault_count; i++)
        if (!add_fault(verdict, layout, i, span, previous_end_us))
            return false;
    return true;
}

void verdict_release(struct media_verdict *verdict)
{
    for (int i = 0; i < verdict->shot_count; i++)
        free(verdict->shots[i].layers);
    free(verdict->shots);
    free(verdict->faults);
    *verdict = (struct media_verdict){0};
}
