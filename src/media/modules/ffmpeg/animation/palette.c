#include "media/modules/ffmpeg/animation/palette.h"

#include <limits.h>
#include <string.h>

#include <libavutil/intreadwrite.h>

#include "media/colour_table.h"
#include "media/modules/ffmpeg/frame.h"

/* Colours are counted and looked up by small cells of the colour cube. */
enum { PALETTE_CELL_SIDE = 4, PALETTE_CELLS = 64 * 64 * 64 };

static inline int palette_cell(int red, int green, int blue)
{
    return (red / PALETTE_CELL_SIDE * 64 + green / PALETTE_CELL_SIDE) * 64 +
           blue / PALETTE_CELL_SIDE;
}

/* Channel 0 is red. */
static inline int palette_channel(uint32_t colour, int channel)
{
    return (int)(colour >> (16 - 8 * channel) & 0xff);
}

enum { MAX_COLOURS = AVPALETTE_COUNT - 1, REFINEMENTS = 2 };

/* The eye forgives an error in blue most, and in green least. */
static const int channel_weight[3] = {3, 4, 2};

struct tally {
    int64_t pixels, sum[3];
};

/* The pixels in one cell of the colour cube. */
struct bin {
    struct tally tally;
    uint8_t mean[3];
};

/* A run of bins, and the best way to cut it in two. */
struct box {
    struct bin *bins;
    int count;
    struct tally tally;
    int cut_channel, cut_value; /* the lower part ends with this value */
    double gain;                /* 0: it cannot be cut */
};

static void add_tally(struct tally *total, const struct tally *part)
{
    total->pixels += part->pixels;
    for (int c = 0; c < 3; c++)
        total->sum[c] += part->sum[c];
}

static uint8_t tally_mean(const struct tally *tally, int channel)
{
    return (uint8_t)((tally->sum[channel] + tally->pixels / 2) / FFMAX(tally->pixels, 1));
}

static uint32_t tally_colour(const struct tally *tally)
{
    return 0xff000000u | (uint32_t)tally_mean(tally, 0) << 16 |
           (uint32_t)tally_mean(tally, 1) << 8 | tally_mean(tally, 2);
}

static int distance(uint32_t colour, const uint8_t rgb[3])
{
    int total = 0;
    for (int c = 0; c < 3; c++) {
        const int difference = palette_channel(colour, c) - rgb[c];
        total += channel_weight[c] * difference * difference;
    }
    return total;
}

static int palette_nearest(const struct palette *palette, const uint8_t rgb[3])
{
    /* The index rides in the low bits, which makes this a plain minimum. */
    int best = INT_MAX;
    for (int i = 0; i < palette->count; i++) {
        const int ranked = distance(palette->colours[i], rgb) << 8 | i;
        best = FFMIN(best, ranked);
    }
    return best & 0xff;
}

/* Returns the count of bins. `bin_of_cell` starts zeroed, and holds indices plus one. */
static int count_colours(struct bin *bins, int *bin_of_cell, const AVFrame *rgba)
{
    int count = 0;
    for (int y = 0; y < rgba->height; y++) {
        const uint8_t *pixel = frame_row(rgba, 0, y);
        for (int x = 0; x < rgba->width; x++, pixel += 4) {
            if (pixel[3] < PALETTE_MIN_OPAQUE)
                continue;
            int *bin = &bin_of_cell[palette_cell(pixel[0], pixel[1], pixel[2])];
            if (!*bin) {
                bins[count] = (struct bin){0};
                *bin = ++count;
            }
            add_tally(&bins[*bin - 1].tally, &(struct tally){1, {pixel[0], pixel[1], pixel[2]}});
        }
    }
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            bins[i].mean[c] = tally_mean(&bins[i].tally, c);
    return count;
}

/* The squared error that goes when `part` and the rest of `whole` each get their own mean. */
static double gain_of_cut(const struct tally *part, const struct tally *whole)
{
    const double lower = (double)part->pixels, upper = (double)whole->pixels - lower;
    double gain = 0;
    for (int c = 0; c < 3; c++) {
        const double gap =
            (double)part->sum[c] / lower - (double)(whole->sum[c] - part->sum[c]) / upper;
        gain += channel_weight[c] * gap * gap;
    }
    return gain * lower * upper / (lower + upper);
}

static struct box make_box(struct bin *bins, int count)
{
    struct box box = {.bins = bins, .count = count};
    for (int i = 0; i < count; i++)
        add_tally(&box.tally, &bins[i].tally);
    for (int c = 0; c < 3; c++) {
        struct tally at_value[256] = {0}, lower = {0};
        for (int i = 0; i < count; i++)
            add_tally(&at_value[bins[i].mean[c]], &bins[i].tally);
        for (int value = 0; value < 256; value++) {
            add_tally(&lower, &at_value[value]);
            if (!at_value[value].pixels || lower.pixels == box.tally.pixels)
                continue;
            const double gain = gain_of_cut(&lower, &box.tally);
            if (gain > box.gain) {
                box.gain = gain;
                box.cut_channel = c;
                box.cut_value = value;
            }
        }
    }
    return box;
}

/* Leaves the lower part in `box`, and returns the upper. */
static struct box cut_box(struct box *box)
{
    struct bin *bins = box->bins;
    int lower = 0;
    for (int i = 0; i < box->count; i++) {
        if (bins[i].mean[box->cut_channel] <= box->cut_value) {
            FFSWAP(struct bin, bins[lower], bins[i]);
            lower++;
        }
    }
    const struct box upper = make_box(bins + lower, box->count - lower);
    *box = make_box(bins, lower);
    return upper;
}

static struct palette split_colours(struct bin *bins, int bin_count)
{
    struct box boxes[MAX_COLOURS] = {make_box(bins, bin_count)};
    struct palette palette = {.count = 1};
    while (palette.count < MAX_COLOURS) {
        struct box *best = boxes;
        for (int i = 1; i < palette.count; i++)
            if (boxes[i].gain > best->gain)
                best = &boxes[i];
        if (best->gain <= 0)
            break;
        boxes[palette.count++] = cut_box(best);
    }
    for (int i = 0; i < palette.count; i++)
        palette.colours[i] = tally_colour(&boxes[i].tally);
    return palette;
}

/* Moves each colour to the mean of the bins nearest to it. Returns the mean error before that. */
static double refine(struct palette *palette, const struct bin *bins, int bin_count)
{
    struct tally members[AVPALETTE_COUNT] = {0};
    int64_t error = 0, pixels = 0;
    for (const struct bin *bin = bins; bin < bins + bin_count; bin++) {
        const int entry = palette_nearest(palette, bin->mean);
        add_tally(&members[entry], &bin->tally);
        error += bin->tally.pixels * distance(palette->colours[entry], bin->mean);
        pixels += bin->tally.pixels;
    }
    for (int i = 0; i < palette->count; i++)
        if (members[i].pixels)
            palette->colours[i] = tally_colour(&members[i]);
    return (double)error / (double)FFMAX(pixels, 1);
}

static bool still_serves(struct palette old, const struct bin *bins, int bin_count,
                         double fresh_error)
{
    const double unseen_error = 9; /* one level in each channel */
    return old.count > 0 && old.count <= MAX_COLOURS &&
           refine(&old, bins, bin_count) <= 1.5 * fresh_error + unseen_error;
}

/* Splits the colours where that removes the most error, then refines them by k-means. Gives at most
 * 255 colours for the opaque pixels, of which there must be some. False: out of memory. */
static bool palette_design(struct palette *palette, const AVFrame *rgba)
{
    const int64_t max_bins = FFMIN((int64_t)rgba->width * rgba->height, PALETTE_CELLS);
    struct bin *bins = av_malloc_array((size_t)max_bins, sizeof *bins);
    int *bin_of_cell = av_calloc(PALETTE_CELLS, sizeof *bin_of_cell);
    const bool allocated = bins && bin_of_cell;
    if (allocated) {
        const int bin_count = count_colours(bins, bin_of_cell, rgba);
        struct palette fresh = split_colours(bins, bin_count);
        double error = 0;
        for (int i = 0; i < REFINEMENTS; i++)
            error = refine(&fresh, bins, bin_count);
        if (!still_serves(*palette, bins, bin_count, error))
            *palette = fresh;
    }
    av_free(bins);
    av_free(bin_of_cell);
    return allocated;
}

#define OPAQUE 0xff000000u

static bool has_transparent_pixel(const AVFrame *rgba)
{
    for (int y = 0; y < rgba->height; y++)
        for (int x = 0; x < rgba->width; x++)
            if (frame_rgba_at(rgba, x, y)[3] < PALETTE_MIN_OPAQUE)
                return true;
    return false;
}

/* Indexes the opaque pixels, unless they have more than `room` colours. `indexed` may be NULL. */
static bool index_exactly(struct palette *palette, AVFrame *indexed, const AVFrame *rgba, int room)
{
    struct colour_table table = {0};
    for (int y = 0; y < rgba->height; y++) {
        for (int x = 0; x < rgba->width; x++) {
            const uint8_t *pixel = frame_rgba_at(rgba, x, y);
            if (pixel[3] < PALETTE_MIN_OPAQUE)
                continue;
            const int index = colour_table_index(&table, OPAQUE | AV_RB24(pixel), room);
            if (index < 0)
                return false;
            if (indexed)
                frame_row(indexed, 0, y)[x] = (uint8_t)index;
        }
    }
    *palette = (struct palette){.count = table.count};
    memcpy(palette->colours, table.colours, sizeof table.colours);
    return true;
}

bool palette_is_enough(const AVFrame *rgba, bool needs_transparent)
{
    const int room = AVPALETTE_COUNT - (needs_transparent || has_transparent_pixel(rgba));
    return index_exactly(&(struct palette){0}, NULL, rgba, room);
}

/* The nearest entry for each cell of the colour cube, found when it is first asked for. */
struct nearest_cache {
    const struct palette *palette;
    uint16_t *entry_plus_one;
};

static int nearest_entry(struct nearest_cache *cache, const int rgb[3])
{
    uint16_t *known = &cache->entry_plus_one[palette_cell(rgb[0], rgb[1], rgb[2])];
    if (!*known) {
        uint8_t centre[3];
        for (int c = 0; c < 3; c++)
            centre[c] = (uint8_t)(rgb[c] - rgb[c] % PALETTE_CELL_SIDE + PALETTE_CELL_SIDE / 2);
        *known = (uint16_t)(palette_nearest(cache->palette, centre) + 1);
    }
    return *known - 1;
}

/* Bayer's 8 by 8 matrix: 0 to 63. */
static int dither_threshold(int x, int y)
{
    int threshold = 0;
    for (int bit = 0; bit < 3; bit++)
        threshold = threshold << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return threshold;
}

/* Mixes the nearest entry with one on the far side of the pixel, in a fixed pattern. Diffusing the
 * error instead would let any change stir all the pixels after it. */
static int dithered_entry(struct nearest_cache *cache, const uint8_t *pixel, int threshold)
{
    const uint32_t *colours = cache->palette->colours;
    const int near = nearest_entry(cache, (const int[]){pixel[0], pixel[1], pixel[2]});
    int error[3], far = near;
    for (int c = 0; c < 3; c++)
        error[c] = pixel[c] - palette_channel(colours[near], c);
    for (int reach = 1; reach <= 4 && far == near; reach *= 2) {
        int beyond[3];
        for (int c = 0; c < 3; c++)
            beyond[c] = av_clip_uint8(pixel[c] + reach * error[c]);
        far = nearest_entry(cache, beyond);
    }
    int along = 0, length = 0;
    for (int c = 0; c < 3; c++) {
        const int step = palette_channel(colours[far], c) - palette_channel(colours[near], c);
        along += step * error[c];
        length += step * step;
    }
    return along * 128 > length * (2 * threshold + 1) ? far : near;
}

static bool index_by_dithering(struct palette *palette, AVFrame *indexed, const AVFrame *rgba)
{
    struct nearest_cache cache = {palette, av_calloc(PALETTE_CELLS, sizeof(uint16_t))};
    const bool ready = cache.entry_plus_one && palette_design(palette, rgba);
    for (int y = 0; ready && y < rgba->height; y++)
        for (int x = 0; x < rgba->width; x++)
            if (frame_rgba_at(rgba, x, y)[3] >= PALETTE_MIN_OPAQUE)
                frame_row(indexed, 0, y)[x] = (uint8_t)dithered_entry(
                    &cache, frame_rgba_at(rgba, x, y), dither_threshold(x, y));
    av_free(cache.entry_plus_one);
    return ready;
}

AVFrame *palette_apply(struct palette *palette, const AVFrame *rgba, bool needs_transparent)
{
    AVFrame *indexed;
    if (frame_new(&indexed, rgba->width, rgba->height, AV_PIX_FMT_PAL8) < 0)
        return NULL;
    const bool transparent = has_transparent_pixel(rgba);
    const int room = AVPALETTE_COUNT - (transparent || needs_transparent);
    if (!index_exactly(palette, indexed, rgba, room) &&
        !index_by_dithering(palette, indexed, rgba)) {
        av_frame_free(&indexed);
        return NULL;
    }
    for (int y = 0; transparent && y < rgba->height; y++)
        for (int x = 0; x < rgba->width; x++)
            if (frame_rgba_at(rgba, x, y)[3] < PALETTE_MIN_OPAQUE)
                frame_row(indexed, 0, y)[x] = (uint8_t)palette->count;

    /* FFmpeg takes the least opaque entry for the transparent one, so the spare ones are opaque. */
    for (int i = palette->count; i < AVPALETTE_COUNT; i++)
        palette->colours[i] = i == palette->count && room < AVPALETTE_COUNT ? 0 : OPAQUE;
    memcpy(indexed->data[1], palette->colours, AVPALETTE_SIZE);
    return indexed;
}
