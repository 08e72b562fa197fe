#include "cases.h"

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

static void draw_removal(struct test_case *test_case, uint64_t *seed)
{
    const sc_picture *source = test_case->source;
    sc_picture *mask = test_case->remove = empty_mask(source->width, source->height);
    paint_faint_box(mask, seed, 2);
    for (int boxes = random_between(seed, 1, 3); boxes--;)
        paint_box(mask, random_box(seed, source, 4), 255);
    if (test_case->protect)
        paint_box(mask, test_case->protected_box, 0);
}

static void mark_what_is_removed(const struct test_case *test_case)
{
    const sc_picture *source = test_case->source;
    unsigned full = (1u << source->depth) - 1;
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++) {
            bool marked =
                test_case->remove && get_sample(test_case->remove, 0, x, y) >= SC_MASK_FULL;
            set_sample(source, 0, x, y, marked ? full : get_sample(source, 0, x, y) % full);
        }
}

void test_case_draw(struct test_case *test_case, uint64_t *seed, int longest_side)
{
    int width = random_between(seed, 1, longest_side),
        height = random_between(seed, 1, longest_side);
    *test_case = (struct test_case){
        .source = make_picture(seed, random_shape(seed, width, height), PATTERN_NOISE)};
    if (random_below(seed, 3)) {
        test_case->protect = empty_mask(width, height);
        test_case->protected_box = random_box(seed, test_case->source, random_between(seed, 1, 3));
        paint_faint_box(test_case->protect, seed, 1);
        paint_box(test_case->protect, test_case->protected_box, 255);
    }
    if (random_below(seed, 2) && width > 3 && height > 3)
        draw_removal(test_case, seed);
    mark_what_is_removed(test_case);
    sc_params *params = &test_case->params;
    *params = SC_PARAMS(.protect = test_case->protect, .remove = test_case->remove);
    params->width = random_length(seed, width);
    params->height = random_length(seed, height);
    params->look = random_below(seed, 2) ? SC_LOOK_CLASSIC : SC_LOOK_DEFAULT;
    params->temporal = (enum sc_temporal)random_below(seed, 3);
    params->rigidity = random_below(seed, 4) ? 0 : random_between(seed, 1, 99);
    params->amount = random_below(seed, 4) ? 0 : random_between(seed, 1, 99);
    if (params->look == SC_LOOK_DEFAULT)
        params->method = (enum sc_method)random_below(seed, SC_METHOD_CROP + 1);
}

void test_case_free(struct test_case *test_case)
{
    sc_picture_free(test_case->source);
    sc_picture_free(test_case->protect);
    sc_picture_free(test_case->remove);
}
