#include "cli/args/size.h"

#include "core/util/fit.h"

static int choices_in(const struct length_list *list)
{
    return list->count ? list->count : 1;
}

static int64_t resolve_length(const struct length_list *list, int index, int side, bool even)
{
    if (!list->count)
        return side;
    const struct media_length length = list->items[index];
    return length.is_percentage ? sc_fit_side(side, (double)length.value, 100.0 * NUMBER_ONE, even)
                                : length.value;
}

static struct size resolve_aspect(struct size aspect, const struct media_info *source, bool grow,
                                  bool even)
{
    struct size size = {source->width, source->height};
    sc_fit_aspect(&size.width, &size.height, (double)aspect.width * source->aspect_den,
                  (double)aspect.height * source->aspect_num, grow, even);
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
    /* The carved size need not be even, since it is scaled to the slot before encoding. */
    if (options->slots.count)
        return resolve_aspect(options->slots.items[index], source, options->grow, false);
    if (options->aspects.count)
        return resolve_aspect(options->aspects.items[index], source, options->grow, even);
    if (!options->widths.count && !options->heights.count && !options->keep)
        return (struct size){side_after_removal(basis->after_removal.width, source->width, even),
                             side_after_removal(basis->after_removal.height, source->height, even)};
    const int heights = choices_in(&options->heights);
    return (struct size){resolve_length(&options->widths, index / heights, source->width, even),
                         resolve_length(&options->heights, index % heights, source->height, even)};
}

static bool is_in_pixels(const struct length_list *list, int index)
{
    return list->count && !list->items[index].is_percentage;
}

/* Returns the size in square pixels that has the shape of *carved. A side that was given in pixels
 * is kept; if neither was, the coarser side grows. If both were, *carved changes instead. */
static struct size make_pixels_square(struct size *carved, const struct size_options *options,
                                      const struct media_info *source, int index)
{
    const int heights = choices_in(&options->heights);
    const int across = source->aspect_num, down = source->aspect_den;
    struct size size = *carved;
    if (size.width > SC_MAX_SIDE || size.height > SC_MAX_SIDE)
        return size;
    const bool has_width = is_in_pixels(&options->widths, index / heights);
    const bool has_height = is_in_pixels(&options->heights, index % heights);
    if (has_width && has_height)
        *carved = resolve_aspect(size, source, options->grow, false);
    else if (has_height || (!has_width && across > down))
        size.width = sc_fit_side((int)size.width, across, down, false);
    else
        size.height = sc_fit_side((int)size.height, down, across, false);
    return size;
}

static int64_t shrink_side(int64_t side, double scale, int64_t most, bool even)
{
    const int step = even && most > 1 ? 2 : 1;
    const int64_t steps = llround(fmax((double)side * scale / step, 1));
    return (steps < most / step ? steps : most / step) * step;
}

static struct size fit_within(struct size size, struct size most, bool even)
{
    if (!most.width || (size.width <= most.width && size.height <= most.height))
        return size;
    const double scale =
        fmin((double)most.width / (double)size.width, (double)most.height / (double)size.height);
    return (struct size){
        shrink_side(size.width, scale, most.width < size.width ? most.width : size.width, even),
        shrink_side(size.height, scale, most.height < size.height ? most.height : size.height,
                    even)};
}

static bool is_among(struct size named, const struct size_target *targets, int count)
{
    for (int i = 0; i < count; i++)
        if (targets[i].named.width == named.width && targets[i].named.height == named.height)
            return true;
    return false;
}

int size_count(const struct size_options *options)
{
    const int shapes = options->slots.count + options->aspects.count;
    return shapes ? shapes : choices_in(&options->widths) * choices_in(&options->heights);
}

int size_resolve(const struct size_options *options, const struct size_basis *basis,
                 struct size_target targets[SC_MOST_SIZES])
{
    const struct size source = {basis->source->width, basis->source->height};
    const bool scales_back = options->scale_back && !options->slots.count;
    int count = 0;
    for (int i = 0; i < size_count(options); i++) {
        struct size carved = resolve_carved(options, basis, i);
        struct size written = options->slots.count ? options->slots.items[i]
                              : scales_back        ? source
                                                   : carved;
        if (basis->makes_square && scales_back)
            written = make_pixels_square(&written, &(struct size_options){0}, basis->source, 0);
        else if (basis->makes_square && !options->slots.count)
            written = make_pixels_square(&carved, options, basis->source, i);
        written = fit_within(written, options->most, basis->even);
        const struct size named = scales_back ? carved : written;
        if (!is_among(named, targets, count))
            targets[count++] = (struct size_target){carved, written, named};
    }
    return count;
}
