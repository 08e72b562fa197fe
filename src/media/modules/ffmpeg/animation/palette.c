#include "media/modules/ffmpeg/animation/palette.h"

#include <libavutil/intreadwrite.h>

#include "media/colour_table.h"
#include "media/modules/ffmpeg/frame.h"

/* Colours are counted and looked up by small cells of the colour cube. */
enum { PALETTE_CELL_SIDE = 4, PALETTE_CELLS = 64 * 64 * 64 };

static inline int palette_cell(int red, int green, int blue)
{
    return (red >> 2) << 12 | (green >> 2) << 6 | blue >> 2;
}

/* Channel 0 is red. */
static inline int palette_channel(uint32_t colour, int channel)
{
    return (int)(colour >> (16 - 8 * channel) & 0xff);
}

enum { MAX_COLOURS = AVPALETTE_COUNT - 1, REFINEMENTS = 2 };

/* The eye is most sensitive to an error in green, and least to one in blue. */
static const int channel_weight[3] = {3, 4, 2};
enum { TOTAL_WEIGHT = 9, BRIGHTNESSES = 255 * TOTAL_WEIGHT + 1 };
enum { UNSEEN_ERROR = TOTAL_WEIGHT }; /* one level in each channel */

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

static inline void add_tally(struct tally *total, const struct tally *part)
{
    total->pixels += part->pixels;
    total->sum[0] += part->sum[0];
    total->sum[1] += part->sum[1];
    total->sum[2] += part->sum[2];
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

static inline int distance(uint32_t colour, const uint8_t rgb[3])
{
    const int red = palette_channel(colour, 0) - rgb[0],
              green = palette_channel(colour, 1) - rgb[1],
              blue = palette_channel(colour, 2) - rgb[2];
    return channel_weight[0] * red * red + channel_weight[1] * green * green +
           channel_weight[2] * blue * blue;
}

/* Two colours whose brightnesses differ by d are at least d * d / TOTAL_WEIGHT apart. */
static int brightness(const uint8_t rgb[3])
{
    return channel_weight[0] * rgb[0] + channel_weight[1] * rgb[1] + channel_weight[2] * rgb[2];
}

/* A palette in order of brightness, so that a search need try only a few of its colours. */
struct sorted_palette {
    struct sorted_colour {
        uint32_t colour;
        int16_t brightness, entry;
    } colours[AVPALETTE_COUNT];
    int count;
    uint16_t darker[BRIGHTNESSES]; /* for each brightness, the count of darker colours */
};

static void sort_palette(struct sorted_palette *sorted, const struct palette *palette)
{
    *sorted = (struct sorted_palette){.count = palette->count};
    int16_t levels[AVPALETTE_COUNT];
    for (int i = 0; i < palette->count; i++) {
        uint8_t rgb[3];
        AV_WB24(rgb, palette->colours[i]);
        levels[i] = (int16_t)brightness(rgb);
        sorted->darker[levels[i]]++;
    }
    for (int level = 1; level < BRIGHTNESSES; level++)
        sorted->darker[level] += sorted->darker[level - 1];
    for (int i = 0; i < palette->count; i++)
        sorted->colours[--sorted->darker[levels[i]]] =
            (struct sorted_colour){palette->colours[i], levels[i], (int16_t)i};
}

static int palette_nearest(const struct sorted_palette *sorted, const uint8_t rgb[3])
{
    const int level = brightness(rgb);
    /* The index is packed below the distance, so that a plain minimum finds both. */
    int best = INT_MAX;
    for (int step = 1; step >= -1; step -= 2) {
        for (int i = sorted->darker[level] - (step < 0); i >= 0 && i < sorted->count; i += step) {
            const struct sorted_colour *other = &sorted->colours[i];
            const int gap = other->brightness - level;
            if (gap * gap > TOTAL_WEIGHT * (best >> 8))
                break;
            const int ranked = distance(other->colour, rgb) << 8 | other->entry;
            best = FFMIN(best, ranked);
        }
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

/* How much the squared error falls when `part` and the rest of `whole` each get their own mean. */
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
        int least = UINT8_MAX, most = 0;
        for (int i = 0; i < count; i++) {
            least = FFMIN(least, bins[i].mean[c]);
            most = FFMAX(most, bins[i].mean[c]);
        }
        if (most <= least)
            continue;
        struct tally at_value[UINT8_MAX + 1], lower = {0};
        memset(at_value + least, 0, (size_t)(most - least + 1) * sizeof *at_value);
        for (int i = 0; i < count; i++)
            add_tally(&at_value[bins[i].mean[c]], &bins[i].tally);
        for (int value = least; value < most; value++) {
            if (!at_value[value].pixels)
                continue;
            add_tally(&lower, &at_value[value]);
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
    struct sorted_palette sorted;
    sort_palette(&sorted, palette);
    int64_t error = 0, pixels = 0;
    for (const struct bin *bin = bins; bin < bins + bin_count; bin++) {
        const int entry = palette_nearest(&sorted, bin->mean);
        add_tally(&members[entry], &bin->tally);
        error += bin->tally.pixels * distance(palette->colours[entry], bin->mean);
        pixels += bin->tally.pixels;
    }
    for (int i = 0; i < palette->count; i++)
        if (members[i].pixels)
            palette->colours[i] = tally_colour(&members[i]);
    return (double)error / (double)FFMAX(pixels, 1);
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
        struct palette old = *palette;
        if (!old.count || old.count > MAX_COLOURS ||
            refine(&old, bins, bin_count) > 1.5 * error + UNSEEN_ERROR)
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
    struct sorted_palette palette;
    uint8_t entry_plus_one[PALETTE_CELLS];
};

static inline int nearest_entry(struct nearest_cache *cache, int red, int green, int blue)
{
    enum { CORNER = -PALETTE_CELL_SIDE, HALF = PALETTE_CELL_SIDE / 2 };
    uint8_t *known = &cache->entry_plus_one[palette_cell(red, green, blue)];
    if (!*known) {
        const uint8_t centre[3] = {(uint8_t)((red & CORNER) + HALF),
                                   (uint8_t)((green & CORNER) + HALF),
                                   (uint8_t)((blue & CORNER) + HALF)};
        *known = (uint8_t)(palette_nearest(&cache->palette, centre) + 1);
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
static int dithered_entry(struct nearest_cache *cache, const uint32_t *colours,
                          const uint8_t *pixel, int threshold)
{
    const int near = nearest_entry(cache, pixel[0], pixel[1], pixel[2]);
    const int red = pixel[0] - palette_channel(colours[near], 0),
              green = pixel[1] - palette_channel(colours[near], 1),
              blue = pixel[2] - palette_channel(colours[near], 2);
    int far = near;
    for (int reach = 1; reach <= 4 && far == near && (red | green | blue); reach *= 2)
        far = nearest_entry(cache, av_clip_uint8(pixel[0] + reach * red),
                            av_clip_uint8(pixel[1] + reach * green),
                            av_clip_uint8(pixel[2] + reach * blue));
    const int step[3] = {palette_channel(colours[far], 0) - palette_channel(colours[near], 0),
                         palette_channel(colours[far], 1) - palette_channel(colours[near], 1),
                         palette_channel(colours[far], 2) - palette_channel(colours[near], 2)};
    const int along = step[0] * red + step[1] * green + step[2] * blue;
    const int length = step[0] * step[0] + step[1] * step[1] + step[2] * step[2];
    return along * 128 > length * (2 * threshold + 1) ? far : near;
}

static bool index_by_dithering(struct palette *palette, AVFrame *indexed, const AVFrame *rgba)
{
    struct nearest_cache *cache = av_mallocz(sizeof *cache);
    const bool ready = cache && palette_design(palette, rgba);
    if (ready)
        sort_palette(&cache->palette, palette);
    for (int y = 0; ready && y < rgba->height; y++) {
        int thresholds[PALETTE_DITHER_PERIOD];
        for (int x = 0; x < PALETTE_DITHER_PERIOD; x++)
            thresholds[x] = dither_threshold(x, y);
        const uint8_t *pixel = frame_row(rgba, 0, y);
        uint8_t *entries = frame_row(indexed, 0, y);
        for (unsigned x = 0, width = (unsigned)rgba->width; x < width; x++, pixel += 4)
            if (pixel[3] >= PALETTE_MIN_OPAQUE)
                entries[x] = (uint8_t)dithered_entry(cache, palette->colours, pixel,
                                                     thresholds[x % PALETTE_DITHER_PERIOD]);
    }
    av_free(cache);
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
    const uint8_t clear = (uint8_t)palette->count;
    for (int y = 0; transparent && y < rgba->height; y++) {
        const uint8_t *pixel = frame_row(rgba, 0, y);
        uint8_t *entries = frame_row(indexed, 0, y);
        /* Changed pixels are scattered, so a mask is much faster than a branch. */
        for (int x = 0, width = rgba->width; x < width; x++, pixel += 4) {
            const int kept = -(pixel[3] >= PALETTE_MIN_OPAQUE);
            entries[x] = (uint8_t)((entries[x] & kept) | (clear & ~kept));
        }
    }

    /* FFmpeg takes the least opaque entry for the transparent one, so the spare ones are opaque. */
    for (int i = palette->count; i < AVPALETTE_COUNT; i++)
        palette->colours[i] = i == palette->count && room < AVPALETTE_COUNT ? 0 : OPAQUE;
    memcpy(indexed->data[1], palette->colours, AVPALETTE_SIZE);
    return indexed;
}
