#include "media/png/inflate.h"

#include <stdlib.h>
#include <string.h>

#include <libdeflate.h>
#include <png.h>

#include "core/util/buffer.h"
#include "core/util/thread_pool.h"
#include "media/io/boxes.h"

enum { CRC_SIZE = 4, MAX_PIXEL_SIZE = 8, BLOCK_ROWS = 256, MIN_BLOCK_WIDTH = 512 };

/* Joins the first run of IDAT chunks. Gives their size, or 0 if one is damaged. */
static size_t gather(struct sc_buffer *joined, struct span file, int64_t *end)
{
    const uint32_t name_crc = libdeflate_crc32(0, "IDAT", 4);
    struct span rest = span_skip(file, PNG_SIGNATURE_BYTES);
    size_t size = 0;
    for (struct box chunk; png_next(&rest, &chunk);) {
        if (!box_is(&chunk, "IDAT")) {
            if (joined->data)
                break;
            continue;
        }
        if (!joined->data && !sc_buffer_reserve(joined, (size_t)(file.end - chunk.start)))
            return 0;
        uint8_t *data = (uint8_t *)joined->data + size;
        const size_t length = (size_t)span_size(chunk.content);
        if (chunk.is_cut ||
            !span_read(file, (uint64_t)chunk.content.start, data, length + CRC_SIZE) ||
            libdeflate_crc32(name_crc, data, length) != big_endian_at(data + length, CRC_SIZE))
            return 0;
        size += length;
        *end = rest.start;
    }
    return size;
}

/* The standard's predictor, rearranged so that it compiles to conditional moves. */
static inline int paeth(int left, int above, int corner)
{
    const int threshold = 3 * corner - above - left;
    const int low = sc_min(left, above), high = sc_max(left, above);
    const int inner = high <= threshold ? low : corner;
    return threshold <= low ? high : inner;
}

/* The bytes of a row from `start` to `end`. */
struct run {
    uint8_t *row;
    const uint8_t *above;
    size_t start, end;
};

/* With constant `filter` and `step`, the pixel to the left stays in registers. */
SC_INLINE void add_predictions(struct run run, int filter, int step)
{
    int left[MAX_PIXEL_SIZE] = {0}, corner[MAX_PIXEL_SIZE] = {0};
#pragma GCC unroll 8
    for (int i = 0; i < step; i++) {
        left[i] = run.start ? run.row[run.start - step + i] : 0;
        corner[i] = run.start ? run.above[run.start - step + i] : 0;
    }
    for (size_t at = run.start; at < run.end; at += (size_t)step) {
#pragma GCC unroll 8
        for (int i = 0; i < step; i++) {
            const int up = run.above[at + i];
            const int prediction = filter == PNG_FILTER_VALUE_SUB   ? left[i]
                                   : filter == PNG_FILTER_VALUE_AVG ? (left[i] + up) >> 1
                                                                    : paeth(left[i], up, corner[i]);
            left[i] = run.row[at + i] = (uint8_t)(run.row[at + i] + prediction);
            corner[i] = up;
        }
    }
}

SC_INLINE void unfilter(struct run run, int filter, int step)
{
    if (filter == PNG_FILTER_VALUE_UP)
        for (size_t at = run.start; at < run.end; at++)
            run.row[at] = (uint8_t)(run.row[at] + run.above[at]);
    else if (filter == PNG_FILTER_VALUE_SUB)
        add_predictions(run, PNG_FILTER_VALUE_SUB, step);
    else if (filter == PNG_FILTER_VALUE_AVG)
        add_predictions(run, PNG_FILTER_VALUE_AVG, step);
    else if (filter == PNG_FILTER_VALUE_PAETH)
        add_predictions(run, PNG_FILTER_VALUE_PAETH, step);
}

/* A pixel depends on those to its left and above, so the blocks on one diagonal are independent. */
struct wavefront {
    const sc_picture *picture;
    const uint8_t *zeros; /* the row above the first */
    int columns, diagonal;
};

static void unfilter_block(void *opaque, int column, int share)
{
    (void)share;
    const struct wavefront *front = opaque;
    const sc_picture *picture = front->picture;
    const int step = sc_pixel_size(picture), top = (front->diagonal - column) * BLOCK_ROWS;
    const size_t left = (size_t)sc_part_start(column, front->columns, picture->width);
    const size_t right = (size_t)sc_part_start(column + 1, front->columns, picture->width);
    struct run run = {.start = left * step, .end = right * step};
    for (int y = sc_max(top, 0); y < sc_min(top + BLOCK_ROWS, picture->height); y++) {
        run.row = sc_picture_row(picture, 0, y);
        run.above = y ? run.row - picture->stride[0] : front->zeros;
        const int filter = run.row[(size_t)picture->width * step];
        if (step == 3)
            unfilter(run, filter, 3);
        else if (step == 4)
            unfilter(run, filter, 4);
        else
            unfilter(run, filter, step);
    }
}

static void unfilter_rows(const sc_picture *picture, const uint8_t *zeros, int threads)
{
    const int columns =
        sc_clamp(sc_min(threads, picture->width / MIN_BLOCK_WIDTH), 1, SC_MAX_SHARES);
    struct wavefront front = {.picture = picture, .zeros = zeros, .columns = columns};
    for (; front.diagonal < sc_div_up(picture->height, BLOCK_ROWS) + columns - 1; front.diagonal++)
        sc_parallel_for_once(columns, columns, unfilter_block, &front);
}

/* Moves each row to its place from `filtered`, which lies further on in the same memory, and puts
 * its filter after it. False if a filter is unknown. */
static bool spread_rows(const sc_picture *picture, const uint8_t *filtered, size_t size)
{
    for (int y = 0; y < picture->height; y++, filtered += size + 1) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        const uint8_t filter = filtered[0];
        if (filter >= PNG_FILTER_VALUE_LAST)
            return false;
        memmove(row, filtered + 1, size);
        row[size] = filter;
    }
    return true;
}

static void read_big_endian(const sc_picture *picture, size_t size)
{
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        for (size_t i = 0; i < size; i += 2)
            *(uint16_t *)(row + i) = (uint16_t)(row[i] << 8 | row[i + 1]);
    }
}

bool inflate_picture(const sc_picture *picture, struct span file, int threads, int64_t *end)
{
    const size_t row_size = (size_t)picture->width * (size_t)sc_pixel_size(picture);
    const size_t size = (row_size + 1) * (size_t)picture->height;
    uint8_t *filtered = sc_picture_row(picture, 0, picture->height) - size;
    struct sc_buffer deflated = {0};
    const size_t deflated_size = gather(&deflated, file, end);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    uint8_t *zeros = calloc(row_size, 1);
    const bool is_whole = deflated_size && decompressor && zeros &&
                          libdeflate_zlib_decompress(decompressor, deflated.data, deflated_size,
                                                     filtered, size, NULL) == LIBDEFLATE_SUCCESS &&
                          spread_rows(picture, filtered, row_size);
    if (is_whole)
        unfilter_rows(picture, zeros, threads);
    if (is_whole && picture->depth > 8)
        read_big_endian(picture, row_size);
    free(zeros);
    libdeflate_free_decompressor(decompressor);
    sc_buffer_free(&deflated);
    return is_whole;
}
