#include "commissions.h"

sc_picture *empty_mask(int width, int height)
{
    sc_picture *mask = blank_picture(grey_shape(width, height));
    paint_box(mask, (struct box){0, 0, width, height}, 0);
    return mask;
}

void paint_box(const sc_picture *mask, struct box box, unsigned value)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            set_sample(mask, 0, x, y, value);
}

/* Often at a border. */
static struct box random_box(uint64_t *seed, const sc_picture *picture, int parts)
{
    struct box box = {.width = random_between(seed, 1, sc_max(picture->width / parts, 1)),
                      .height = random_between(seed, 1, sc_max(picture->height / parts, 1))};
    box.x = sc_clamp(random_between(seed, -3, picture->width), 0, picture->width - box.width);
    box.y = sc_clamp(random_between(seed, -3, picture->height), 0, picture->height - box.height);
    return box;
}

/* Drawn in two statements, since machines differ in the order in which they work out arguments. */
static void paint_faint_box(const sc_picture *mask, uint64_t *seed, int parts)
{
    unsigned value = (unsigned)random_below(seed, SC_MASK_FULL);
    paint_box(mask, random_box(seed, mask, parts), value);
}

static int random_length(uint64_t *seed, int side)
{
    int kind = random_below(seed, 4);
    return kind ? random_between(seed, 1, kind > 1 ? side : 3 * side) : side;
}

static void draw_removal(struct commission *commission, uint64_t *seed)
{
    const sc_picture *source = commission->source;
    sc_picture *mask = commission->remove = empty_mask(source->width, source->height);
    paint_faint_box(mask, seed, 2);
    for (int boxes = random_between(seed, 1, 3); boxes--;)
        paint_box(mask, random_box(seed, source, 4), 255);
    if (commission->protect)
        paint_box(mask, commission->protected_box, 0);
}

static void mark_what_is_removed(const struct commission *commission)
{
    const sc_picture *source = commission->source;
    unsigned full = (1u << source->depth) - 1;
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++) {
            bool marked =
                commission->remove && get_sample(commission->remove, 0, x, y) >= SC_MASK_FULL;
            set_sample(source, 0, x, y, marked ? full : get_sample(source, 0, x, y) % full);
        }
}

void commission_draw(struct commission *commission, uint64_t *seed, int longest_side)
{
    int width = random_between(seed, 1, longest_side),
        height = random_between(seed, 1, longest_side);
    *commission = (struct commission){
        .source = make_picture(seed, random_shape(seed, width, height), PATTERN_NOISE)};
    if (random_below(seed, 3)) {
        commission->protect = empty_mask(width, height);
        commission->protected_box =
            random_box(seed, commission->source, random_between(seed, 1, 3));
        paint_faint_box(commission->protect, seed, 1);
        paint_box(commission->protect, commission->protected_box, 255);
    }
    if (random_below(seed, 2) && width > 3 && height > 3)
        draw_removal(commission, seed);
    mark_what_is_removed(commission);
    sc_params *params = &commission->params;
    *params = SC_PARAMS(.protect = commission->protect, .remove = commission->remove);
    params->width = random_length(seed, width);
    params->height = random_length(seed, height);
    params->look = random_below(seed, 2) ? SC_LOOK_CLASSIC : SC_LOOK_DEFAULT;
    params->temporal = (enum sc_temporal)random_below(seed, 3);
    params->rigidity = random_below(seed, 4) ? 0 : random_between(seed, 1, 99);
    params->amount = random_below(seed, 4) ? 0 : random_between(seed, 1, 99);
}

void commission_free(struct commission *commission)
{
    sc_picture_free(commission->source);
    sc_picture_free(commission->protect);
    sc_picture_free(commission->remove);
}
