/* Neighbouring pixels whose gradients point one way are grown into a region, and a thin region is a
 * line. The idea is that of Burns, Hanson and Riseman, and of the LSD detector. */
#include "core/analyse/lines.h"

#include <math.h>
#include <string.h>

/* Sobel responses. Regions start from strong edges first, which know their direction best. */
#define WEAK_EDGE 16
static const int seed_edges[] = {128, 24};
#define MAX_PIECES 256
/* As parts of the side of a square of the picture's area. */
#define SHORTEST_PIECE 0.06f
#define SHORTEST_LINE 0.12f
/* Pieces of one line may lie this many pixels beside it. */
#define TOLERANCE 1.2f

struct piece {
    float x, y, dx, dy; /* the centre, and a unit vector along it */
    float low, high;    /* its ends, along that */
};

static float length_of(const struct piece *piece)
{
    return piece->high - piece->low;
}

static void find_gradients(struct sc_line_scratch *scratch, const uint8_t *luma, int width,
                           int height)
{
    /* The border has no gradients, so growing a region needs no bounds checks. */
    memset(scratch->gradients, 0, (size_t)width * height * sizeof *scratch->gradients);
    int16_t(*restrict gradients)[2] = scratch->gradients;
    for (int y = 1; y < height - 1; y++)
        for (int i = y * width + 1; i < (y + 1) * width - 1; i++) {
            const uint8_t *at = luma + i;
            int falling = at[width + 1] - at[-width - 1], rising = at[1 - width] - at[width - 1];
            int across = 2 * (at[1] - at[-1]) + falling + rising,
                down = 2 * (at[width] - at[-width]) + falling - rising;
            int16_t mask = (int16_t)(abs(across) + abs(down) < WEAK_EDGE ? 0 : -1);
            gradients[i][0] = (int16_t)(across & mask);
            gradients[i][1] = (int16_t)(down & mask);
        }
}

/* Takes the region's gradients away, and lists its pixels. Returns how many there are. */
static int grow_region(struct sc_line_scratch *scratch, int seed, int width)
{
    const int steps[] = {-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1};
    int64_t across = scratch->gradients[seed][0], down = scratch->gradients[seed][1];
    int count = 1;
    scratch->region[0] = seed;
    memset(scratch->gradients[seed], 0, sizeof *scratch->gradients);
    for (int done = 0; done < count; done++) {
        /* The test has no branches, because they would be unpredictable. */
        unsigned joining = 0;
        for (int i = 0; i < 8; i++) {
            const int16_t *gradient = scratch->gradients[scratch->region[done] + steps[i]];
            /* A neighbour joins if its gradient is within 22 degrees of the region's. */
            joining |= (unsigned)(5 * llabs(gradient[0] * down - gradient[1] * across) <
                                  2 * (gradient[0] * across + gradient[1] * down))
                       << i;
        }
        for (; joining; joining &= joining - 1) {
            int next = scratch->region[done] + steps[__builtin_ctz(joining)];
            int16_t *gradient = scratch->gradients[next];
            across += gradient[0];
            down += gradient[1];
            gradient[0] = gradient[1] = 0;
            scratch->region[count++] = next;
        }
    }
    return count;
}

static float along(const struct piece *piece, float x, float y)
{
    return (x - piece->x) * piece->dx + (y - piece->y) * piece->dy;
}

/* Returns false unless the region is long and thin. */
static bool fit_piece(struct piece *piece, const int32_t *region, int count, int width)
{
    int64_t x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (int i = 0; i < count; i++) {
        int64_t column = region[i] % width, row = region[i] / width;
        x += column, y += row, xx += column * column, xy += column * row, yy += row * row;
    }
    float n = (float)count, a = (float)(xx * count - x * x) / n / n,
          b = (float)(xy * count - x * y) / n / n, c = (float)(yy * count - y * y) / n / n;
    float spread = sqrtf((a - c) * (a - c) + 4 * b * b), major = (a + c + spread) / 2;
    float dx = a > c ? major - c : b, dy = a > c ? b : major - a, norm = sqrtf(dx * dx + dy * dy);
    if (!norm || major - spread > 2.2f + major / 400)
        return false;
    *piece = (struct piece){(float)x / n, (float)y / n, dx / norm, dy / norm, 0, 0};
    for (int i = 0; i < count; i++) {
        int row = region[i] / width;
        float position = along(piece, (float)(region[i] % width), (float)row);
        piece->low = sc_minf(piece->low, position);
        piece->high = sc_maxf(piece->high, position);
    }
    return true;
}

/* Lengthens `line` if `piece` continues it, as on the other side of something in front. */
static bool absorb(struct piece *line, const struct piece *piece)
{
    float ends[2];
    for (int i = 0; i < 2; i++) {
        float reach = i ? piece->high : piece->low, x = piece->x + reach * piece->dx,
              y = piece->y + reach * piece->dy;
        ends[i] = along(line, x, y);
        if (fabsf((x - line->x) * line->dy - (y - line->y) * line->dx) >
            TOLERANCE + fabsf(ends[i]) / 80)
            return false;
    }
    float low = sc_minf(line->low, sc_minf(ends[0], ends[1])),
          high = sc_maxf(line->high, sc_maxf(ends[0], ends[1]));
    if (high - low > 1.5f * (length_of(line) + length_of(piece)))
        return false;
    line->low = low;
    line->high = high;
    return true;
}

/* Keeps the list in order, the longest first. Returns its new length. */
static int insert(struct piece *pieces, int count, struct piece piece)
{
    int at = sc_min(count, MAX_PIECES - 1);
    if (at < count && length_of(&pieces[at]) >= length_of(&piece))
        return count;
    for (; at && length_of(&pieces[at - 1]) < length_of(&piece); at--)
        pieces[at] = pieces[at - 1];
    pieces[at] = piece;
    return sc_min(count + 1, MAX_PIECES);
}

static uint16_t in_units(float position, int length)
{
    return (uint16_t)sc_clamp((int)((position + 0.5f) / (float)length * SC_LINE_UNIT), 0,
                              SC_LINE_UNIT);
}

int sc_find_lines(struct sc_segment lines[SC_MAX_LINES], const struct sc_plane *luma,
                  struct sc_line_scratch *scratch)
{
    int width = luma->width, height = luma->height, count = 0, found = 0;
    float side = sqrtf((float)(width * height)), shortest = sc_maxf(side * SHORTEST_PIECE, 8);
    struct piece pieces[MAX_PIECES], piece;
    find_gradients(scratch, luma->data, width, height);
    for (size_t round = 0; round < sizeof seed_edges / sizeof *seed_edges; round++)
        for (int i = 0; i < width * height; i++) {
            if (abs(scratch->gradients[i][0]) + abs(scratch->gradients[i][1]) < seed_edges[round])
                continue;
            int size = grow_region(scratch, i, width);
            if ((float)size > shortest && fit_piece(&piece, scratch->region, size, width) &&
                length_of(&piece) >= shortest)
                count = insert(pieces, count, piece);
        }
    for (int i = 0; i < count && found < SC_MAX_LINES; i++) {
        struct piece *line = &pieces[i];
        int kept = i + 1;
        for (int j = i + 1; j < count; j++)
            if (!absorb(line, &pieces[j]))
                pieces[kept++] = pieces[j];
        count = kept;
        if (length_of(line) < side * SHORTEST_LINE)
            continue;
        for (int end = 0; end < 2; end++) {
            float reach = end ? line->high : line->low;
            lines[found].ends[end][SC_AXIS_WIDTH] = in_units(line->x + reach * line->dx, width);
            lines[found].ends[end][SC_AXIS_HEIGHT] = in_units(line->y + reach * line->dy, height);
        }
        found++;
    }
    return found;
}
