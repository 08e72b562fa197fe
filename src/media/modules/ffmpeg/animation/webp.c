/* Writes animated WebP, through the module that has libwebp. */
#include "media/module.h"
#include "media/modules/ffmpeg/animation/format.h"
#include "media/modules/webp/animation.h"

struct webp_writer {
    const struct animation_header *header;
    const struct webp_animation_module *module;
    struct WebPMux *mux;
};

const struct webp_animation_module *animation_load_webp(struct reporter *reporter)
{
    return module_load_table(reporter, "webp", "seamcarve_webp_animation");
}

static int open_webp(void *state, const struct animation_header *header)
{
    struct webp_writer *writer = state;
    struct reporter *reporter = header->destination->reporter;
    writer->header = header;
    if (!(writer->module = animation_load_webp(reporter)))
        return -1;
    writer->mux = writer->module->encoder_open(header->width, header->height);
    return writer->mux ? 0 : fail_no_memory(reporter);
}

static int put_frame(void *state, const struct animation_step *step)
{
    const struct webp_writer *writer = state;
    const struct destination *destination = writer->header->destination;
    const sc_picture whole = {.colour = SC_RGB,
                              .flags = SC_PACKED | SC_ALPHA,
                              .depth = 8,
                              .plane[0] = step->frame->data[0],
                              .stride[0] = step->frame->linesize[0]};
    const struct area changed = animation_changed_area(step);
    const int left = changed.left & ~1, top = changed.top & ~1;
    const struct webp_patch patch = {
        .picture = sc_picture_part(&whole, left, top, changed.right - left, changed.bottom - top),
        .left = left,
        .top = top,
        .delay_ms = av_clipl_int32(av_rescale(step->delay.num, 1000, step->delay.den)),
        .lossless = writer->header->lossless && !destination->output->quality,
    };
    return writer->module->encode(writer->mux, destination, &patch);
}

static int finish_webp(void *state)
{
    const struct webp_writer *writer = state;
    const struct animation_header *header = writer->header;
    return writer->module->write(writer->mux, header->destination, header->plays,
                                 &header->metadata);
}

static void close_webp(void *state)
{
    const struct webp_writer *writer = state;
    if (writer->mux)
        writer->module->encoder_close(writer->mux);
}

const struct animation_format animation_webp = {
    .name = "WebP",
    .max_side = WEBP_ANIMATION_MAX_SIDE,
    .ticks_per_second = 1000,
    .shortest_delay_ms = 11,
    .keeps_short_delays = true,
    .only_rgba = true,
    .holds_profile = true,
    .room = {.takes_exif = true, .takes_xmp = true},
    .state_size = sizeof(struct webp_writer),
    .open = open_webp,
    .put = put_frame,
    .finish = finish_webp,
    .close = close_webp,
};
