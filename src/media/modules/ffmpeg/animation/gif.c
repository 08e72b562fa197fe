/* Writes animated GIF. Only pixels that change are painted, so the rest cannot flicker, and each
 * frame has all 256 colours for those. FFmpeg does the LZW, but not the rest: it leaves trails
 * where an opaque frame precedes a transparent one. */
#include <pthread.h>

#include <libavutil/intreadwrite.h>

#include "media/io/gif_blocks.h"
#include "media/modules/ffmpeg/animation/format.h"
#include "media/modules/ffmpeg/animation/palette.h"
#include "media/modules/ffmpeg/frame.h"
#include "platform/platform.h"

/* Few sites accept a larger GIF, and a few seconds of a full-size photo exceed it. */
enum { LARGE_GIF_BYTES = 20 * 1000 * 1000 };

enum disposal { KEEP = 1, CLEAR = 2, RESTORE = 3 };

enum {
    NOISE_LEVELS = 4, /* a lossy source's still parts vary by about this much */
    HAS_PALETTE = 0x80,
};

struct gif_writer {
    const struct animation_header *header;
    struct reporter *reporter;
    int tolerance;
    AVFrame *canvas; /* for each pixel on the screen, the source's colour when it was painted */
    AVFrame *paint;  /* the pixels of the frame in hand, transparent where they do not change */
    struct palette palette;
    /* A frame's pixels are compressed while the next frame's palette is made. */
    AVFrame *indexed;     /* NULL when there is none */
    AVPacket *compressed; /* NULL after a failure */
    bool has_thread;
    pthread_t thread;
    uint32_t global_colours[AVPALETTE_COUNT];
    int global_size_code;
    int64_t bytes_written;
    bool warned_of_soft_edges;
};

static bool is_opaque(const uint8_t *pixel)
{
    return pixel[3] >= PALETTE_MIN_OPAQUE;
}

/* It has no branches, since changes are scattered and would seldom be predicted. */
static inline bool needs_painting(int tolerance, const uint8_t *shown, const uint8_t *wanted)
{
    const bool differs = tolerance ? (abs(shown[0] - wanted[0]) > tolerance) |
                                         (abs(shown[1] - wanted[1]) > tolerance) |
                                         (abs(shown[2] - wanted[2]) > tolerance)
                                   : (AV_RL32(shown) ^ AV_RL32(wanted)) << 8 != 0;
    const bool is_wanted = is_opaque(wanted), is_missing = !is_opaque(shown);
    return is_wanted & (is_missing | differs);
}

/* Fills writer->paint, and returns the part that is not transparent. */
static struct area find_changes(struct gif_writer *writer, const AVFrame *frame)
{
    const int tolerance = writer->tolerance, width = frame->width;
    struct area changed = {0};
    bool soft = false;
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *wanted = frame_row(frame, 0, y), *shown = frame_row(writer->canvas, 0, y);
        uint8_t *paint = frame_row(writer->paint, 0, y);
        for (ptrdiff_t at = 0; at < 4 * (ptrdiff_t)width; at += 4) {
            const uint32_t mask = -(uint32_t)needs_painting(tolerance, shown + at, wanted + at);
            soft |= (uint8_t)(wanted[at + 3] + 1) > 1;
            AV_WN32(paint + at, AV_RN32(wanted + at) & mask);
        }
        int left = 0, right = width - 1;
        while (left < width && !is_opaque(frame_rgba_at(writer->paint, left, y)))
            left++;
        if (left == width)
            continue;
        while (!is_opaque(frame_rgba_at(writer->paint, right, y)))
            right--;
        area_include(&changed, left, y);
        area_include(&changed, right, y);
    }
    if (soft && writer->header->soft_edges && !writer->warned_of_soft_edges) {
        reporter_log(writer->reporter, SC_LOG_WARNING,
                     "GIF cannot hold partial transparency; edges become hard");
        writer->warned_of_soft_edges = true;
    }
    return changed;
}

/* Painting cannot make a pixel transparent, so this frame's disposal must clear it for the next,
 * and `area` grows to cover it. Restoring the earlier picture saves repainting behind a sprite. */
static enum disposal choose_disposal(const struct gif_writer *writer,
                                     const struct animation_step *step, struct area *area)
{
    struct area cleared = *area;
    bool must_clear = false, can_restore = step->previous && writer->header->lossless;
    int64_t restoring_saves = 0;
    for (int y = 0; step->next && y < step->frame->height; y++) {
        const uint8_t *before = frame_row(writer->canvas, 0, y),
                      *now = frame_row(step->frame, 0, y), *next = frame_row(step->next, 0, y);
        for (int x = 0; x < step->frame->width; x++, before += 4, now += 4, next += 4) {
            if (is_opaque(next)) {
                /* The tolerance is 0 because only lossless sources use restoring. */
                restoring_saves += needs_painting(0, now, next) - needs_painting(0, before, next);
            } else if (is_opaque(now)) {
                must_clear = true;
                can_restore &= !is_opaque(before);
                area_include(&cleared, x, y);
            }
        }
    }
    if (can_restore && restoring_saves > 0)
        return RESTORE;
    *area = cleared;
    return must_clear ? CLEAR : KEEP;
}

static void update_canvas(struct gif_writer *writer, struct area area, enum disposal disposal)
{
    for (int y = area.top; y < area.bottom && disposal != RESTORE; y++) {
        const uint8_t *painted = frame_rgba_at(writer->paint, area.left, y);
        uint8_t *shown = frame_rgba_at(writer->canvas, area.left, y);
        for (int x = area.left; x < area.right; x++, painted += 4, shown += 4) {
            const uint32_t kept = AV_RN32(shown) & ((uint32_t)is_opaque(painted) - 1);
            AV_WN32(shown, disposal == CLEAR ? 0 : kept | AV_RN32(painted));
        }
    }
}

static AVFrame *index_area(struct gif_writer *writer, const struct animation_step *step,
                           struct area area, enum disposal disposal)
{
    /* Some readers clear to transparent only after a frame with a transparent palette entry, and
     * some allow transparency only if the first frame has one. */
    const bool needs_entry = disposal == CLEAR;
    const bool wants_entry = needs_entry || (!step->previous && writer->header->transparent);
    AVFrame *changes = animation_crop(writer->paint, area);
    AVFrame *whole = animation_crop(step->frame, area), *indexed = NULL;
    if (changes && whole) {
        /* Repainting every pixel needs no transparent entry, which frees one more colour. */
        const bool repaint = writer->header->lossless && !palette_is_enough(changes, wants_entry) &&
                             palette_is_enough(whole, needs_entry);
        indexed = repaint ? palette_apply(&writer->palette, whole, needs_entry)
                          : palette_apply(&writer->palette, changes, wants_entry);
    }
    av_frame_free(&changes);
    av_frame_free(&whole);
    return indexed;
}

static int write_bytes(struct gif_writer *writer, const void *bytes, size_t size)
{
    writer->bytes_written += (int64_t)size;
    return output_file_write(writer->header->destination->file, bytes, size);
}

/* A table has 2 << code entries. */
static int write_palette(struct gif_writer *writer, int size_code)
{
    uint8_t table[3 * AVPALETTE_COUNT];
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        AV_WB24(table + 3 * i, writer->palette.colours[i]);
    return write_bytes(writer, table, (size_t)6 << size_code);
}

static int write_header(struct gif_writer *writer, int size_code, int background)
{
    const struct animation_header *header = writer->header;
    uint8_t screen[13] = "GIF89a", looping[19] = "!\xff\x0bNETSCAPE2.0\x03\x01";
    AV_WL16(screen + 6, header->width);
    AV_WL16(screen + 8, header->height);
    screen[10] = (uint8_t)(HAS_PALETTE | 0x70 | size_code); /* 8 bits for each channel */
    screen[11] = (uint8_t)background;
    AV_WL16(looping + 16, header->plays ? FFMIN(header->plays - 1, UINT16_MAX) : 0);
    memcpy(writer->global_colours, writer->palette.colours, AVPALETTE_SIZE);
    writer->global_size_code = size_code;
    if (write_bytes(writer, screen, sizeof screen) || write_palette(writer, size_code))
        return -1;
    return header->plays == 1 ? 0 : write_bytes(writer, looping, sizeof looping);
}

static int write_frame_header(struct gif_writer *writer, const struct animation_step *step,
                              struct area area, enum disposal disposal)
{
    const struct palette *palette = &writer->palette;
    const bool transparent = palette->count < AVPALETTE_COUNT && !palette->colours[palette->count];
    const int transparent_entry = transparent ? palette->count : 0;
    const int size_code = av_log2((unsigned)(palette->count + transparent - 1));
    if (!step->previous && write_header(writer, size_code, transparent_entry))
        return -1;
    const bool own_palette =
        memcmp(palette->colours, writer->global_colours, AVPALETTE_SIZE) != 0 ||
        size_code > writer->global_size_code;

    uint8_t control[8] = "!\xf9\x04", descriptor[10] = ",";
    control[3] = (uint8_t)(disposal << 2 | transparent);
    AV_WL16(control + 4, FFMIN(av_rescale(step->delay.num, 100, step->delay.den), UINT16_MAX));
    control[6] = (uint8_t)transparent_entry;
    AV_WL16(descriptor + 1, area.left);
    AV_WL16(descriptor + 3, area.top);
    AV_WL16(descriptor + 5, area.right - area.left);
    AV_WL16(descriptor + 7, area.bottom - area.top);
    descriptor[9] = (uint8_t)(own_palette ? HAS_PALETTE | size_code : 0);
    if (write_bytes(writer, control, sizeof control) ||
        write_bytes(writer, descriptor, sizeof descriptor))
        return -1;
    return own_palette ? write_palette(writer, size_code) : 0;
}

static void *compress_pixels(void *state)
{
    struct gif_writer *writer = state;
    writer->compressed =
        animation_compress(writer->reporter, AV_CODEC_ID_GIF, "gifflags=0", writer->indexed);
    return NULL;
}

static void await_compression(struct gif_writer *writer)
{
    if (writer->has_thread)
        pthread_join(writer->thread, NULL);
    writer->has_thread = false;
    av_frame_free(&writer->indexed);
}

static int write_pending_pixels(struct gif_writer *writer)
{
    if (!writer->indexed)
        return 0;
    await_compression(writer);
    const AVPacket *gif = writer->compressed;
    if (!gif)
        return -1;
    const struct gif_block image =
        gif_next_image(&(struct span_reader){.file = span_of_memory(gif->data, (size_t)gif->size)});
    const int status =
        image.kind == GIF_IMAGE && image.end
            ? write_bytes(writer, gif->data + image.pixels_start, image.end - image.pixels_start)
            : fail_output(writer->reporter, "gif failed: it gave no picture");
    av_packet_free(&writer->compressed);
    return status;
}

static int put_frame(void *state, const struct animation_step *step)
{
    struct gif_writer *writer = state;
    struct area area = find_changes(writer, step->frame);
    if (!step->previous)
        area = animation_changed_area(step);
    const enum disposal disposal = choose_disposal(writer, step, &area);
    if (!area.right)
        area_include(&area, 0, 0);
    /* The dither's pattern stays in step with the canvas. */
    area.left -= area.left % PALETTE_DITHER_PERIOD;
    area.top -= area.top % PALETTE_DITHER_PERIOD;

    AVFrame *indexed = index_area(writer, step, area, disposal);
    if (!indexed)
        return fail_no_memory(writer->reporter);
    if (write_pending_pixels(writer) || write_frame_header(writer, step, area, disposal)) {
        av_frame_free(&indexed);
        return -1;
    }
    writer->indexed = indexed;
    writer->has_thread = writer->header->destination->threads != 1 &&
                         !sc_create_thread(&writer->thread, compress_pixels, writer);
    if (!writer->has_thread)
        compress_pixels(writer);
    update_canvas(writer, area, disposal);
    return 0;
}

static int open_gif(void *state, const struct animation_header *header)
{
    struct gif_writer *writer = state;
    writer->header = header;
    writer->reporter = header->destination->reporter;
    writer->tolerance = header->lossless ? 0 : NOISE_LEVELS;
    writer->canvas = animation_blank_frame(header->width, header->height, AV_PIX_FMT_RGBA);
    writer->paint = animation_blank_frame(header->width, header->height, AV_PIX_FMT_RGBA);
    return writer->canvas && writer->paint ? 0 : fail_no_memory(writer->reporter);
}

static int finish_gif(void *state)
{
    struct gif_writer *writer = state;
    if (write_pending_pixels(writer))
        return -1;
    if (writer->bytes_written > LARGE_GIF_BYTES)
        reporter_log(writer->reporter, SC_LOG_WARNING,
                     "the GIF takes %.0f MB; try --max-size 400x400 --fps 10, or MP4",
                     (double)writer->bytes_written / 1e6);
    if (gif_write_xmp(writer->header->destination->file, &writer->header->metadata.xmp))
        return -1;
    return write_bytes(writer, ";", 1);
}

static void close_gif(void *state)
{
    struct gif_writer *writer = state;
    await_compression(writer);
    av_packet_free(&writer->compressed);
    av_frame_free(&writer->canvas);
    av_frame_free(&writer->paint);
}

const struct animation_format animation_gif = {
    .name = "GIF",
    .max_side = UINT16_MAX,
    .ticks_per_second = 100,
    .shortest_delay_ms = 20,
    .only_rgba = true,
    .room = {.takes_xmp = true},
    .state_size = sizeof(struct gif_writer),
    .open = open_gif,
    .put = put_frame,
    .finish = finish_gif,
    .close = close_gif,
};
