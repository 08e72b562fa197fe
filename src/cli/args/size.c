#include "cli/args/size.h"

#include <math.h>

/* An absurd aspect can ask for more than an integer holds. */
#define MAX_STEPS 1e18

/* Rounds side * numerator / denominator to the nearest pixel, or to the nearest even one. The
 * single division keeps exact halves exact. */
static int64_t scale_side(int side, double numerator, double denominator, bool even)
{
    if (numerator == denominator)
        return side;
    const int step = even && (side > 1 || numerator > denominator) ? 2 : 1;
    const double steps = side * numerator / (denominator * step);
    return llround(fmin(fmax(steps, 1), MAX_STEPS)) * step;
}

static int choices_in(const struct length_list *list)
{
    return list->count ? list->count : 1;
}

static int64_t resolve_length(const struct length_list *list, int index, int side, bool even)
{
    if (!list->count)
        return side;
    const struct media_length length = list->items[index];
    return length.is_percentage ? scale_side(side, (double)length.value, 100.0 * NUMBER_ONE, even)
                                : length.value;
}

static struct size resolve_aspect(struct aspect aspect, const struct media_info *source, bool grow,
                                  bool even)
{
    /* The two aspects, brought to a common denominator. */
    const double wanted = (double)aspect.across * source->height * source->aspect_den;
    const double shown = (double)aspect.down * source->width * source->aspect_num;

    struct size size = {source->width, source->height};
    if (grow ? shown < wanted : shown > wanted)
        size.width = scale_side(source->width, wanted, shown, even);
    else
        size.height = scale_side(source->height, shown, wanted, even);
    return size;
}

/* Rounds down, since one seam fewer would leave some of the region behind. */
static int64_t side_after_removal(int64_t left, int side, bool even)
{
    return even && left < side && left > 1 ? left - left % 2 : left;
}

static struct size resolve_carved(const struct size_options *options,
                                  const struct size_basis *basis, int index)
{
    const struct media_info *source = basis->source;
    const bool even = basis->even;
    /* Only the slot itself reaches the encoder. */
    if (options->slot.width)
        return resolve_aspect((struct aspect){options->slot.width, options->slot.height}, source,
                              options->grow, false);
    if (options->aspect.across)
        return resolve_aspect(options->aspect, source, options->grow, even);
    if (!options->widths.count && !options->heights.count && !options->keep)
        return (struct size){side_after_removal(basis->after_removal.width, source->width, even),
                             side_after_removal(basis->after_removal.height, source->height, even)};
    const int heights = choices_in(&options->heights);
    return (struct size){resolve_length(&options->widths, index / heights, source->width, even),
                         resolve_length(&options->heights, index % heights, source->height, even)};
}

static bool is_among(struct size carved, const struct size_target *targets, int count)
{
    for (int i = 0; i < count; i++)
        if (targets[i].carved.width == carved.width && targets[i].carved.height == carved.height)
            return true;
    return false;
}

int size_count(const struct size_options *options)
{
    return choices_in(&options->widths) * choices_in(&options->heights);
}

int size_resolve(const struct size_options *options, const struct size_basis *basis,
                 struct size_target targets[SC_MOST_SIZES])
{
    int count = 0;
    for (int i = 0; i < size_count(options); i++) {
        const struct size carved = resolve_carved(options, basis, i);
        if (is_among(carved, targets, count))
            continue;
        struct size_target *target = &targets[count++];
        *target = (struct size_target){.carved = carved, .written = carved, .named = carved};
        if (options->slot.width)
            target->written = target->named = options->slot;
        else if (options->scale_back)
            target->written = (struct size){basis->source->width, basis->source->height};
    }
    return count;
}
