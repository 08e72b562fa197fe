/* The frei0r filter, for FFmpeg, MLT and other hosts. */
#include <frei0r.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "frei0r/host.h"
#include "seamcarve.h"

enum parameter { WIDTH, HEIGHT, METHOD, FILL, PARAMETERS };

#define CLASSIC "classic"
#define BYTES_PER_PIXEL 4
/* A keyframed size opens its stream to carve this much more, and ramps within that. More headroom
 * would force the seams through the subject. */
#define HEADROOM 0.15
#define MOST_KEYFRAMED_LOSS 0.95

struct settings {
    double shares[2]; /* of width and height */
    char method[16];
    bool fills;
};

struct filter {
    sc_picture shape;
    struct settings asked, opened;
    sc_stream *stream; /* NULL before the first frame, and after a failure */
    sc_size size;
    struct host host;
    int64_t time_us;
};

int f0r_init(void)
{
    return 1;
}

void f0r_deinit(void)
{
}

void f0r_get_plugin_info(f0r_plugin_info_t *info)
{
    char *minor;
    const int major = (int)strtol(SC_VERSION, &minor, 10);
    *info = (f0r_plugin_info_t){
        .name = "Seam carve",
        .author = "The seamcarve authors",
        .plugin_type = F0R_PLUGIN_TYPE_FILTER,
        .color_model = F0R_COLOR_MODEL_RGBA8888,
        .frei0r_version = FREI0R_MAJOR_VERSION,
        .major_version = major,
        .minor_version = (int)strtol(minor + 1, NULL, 10),
        .num_params = PARAMETERS,
        .explanation = "Narrows or lowers the picture while its subject keeps its shape",
    };
}

void f0r_get_param_info(f0r_param_info_t *info, int index)
{
    static const f0r_param_info_t parameters[PARAMETERS] = {
        [WIDTH] = {"Width", F0R_PARAM_DOUBLE, "The share of the width that is left"},
        [HEIGHT] = {"Height", F0R_PARAM_DOUBLE, "The share of the height that is left"},
        [METHOD] = {"Method", F0R_PARAM_STRING, "seams, warp, crop, auto or classic"},
        [FILL] = {"Fill", F0R_PARAM_BOOL,
                  "Scale the result back to fill the frame; else centre it"},
    };
    if (index >= 0 && index < PARAMETERS)
        *info = parameters[index];
}

f0r_instance_t f0r_construct(unsigned width, unsigned height)
{
    struct filter *filter =
        width <= SC_MAX_SIDE && height <= SC_MAX_SIDE ? malloc(sizeof *filter) : NULL;
    if (!filter)
        return NULL;
    const struct host host = host_at(__builtin_return_address(0), (int)width);
    *filter = (struct filter){.shape = {.width = (int)width,
                                        .height = (int)height,
                                        .colour = SC_RGB,
                                        .flags = SC_ALPHA | SC_PACKED,
                                        .depth = 8,
                                        .stride = {(ptrdiff_t)host.row_pixels * BYTES_PER_PIXEL}},
                              .asked = {{0.66, 1}, "seams", true},
                              .host = host};
    return filter;
}

void f0r_destruct(f0r_instance_t instance)
{
    struct filter *filter = instance;
    sc_stream_close(filter->stream);
    free(filter);
}

/* Returns SC_METHOD_DEFAULT for an unknown name. */
static enum sc_method method_named(const char *name)
{
    for (enum sc_method method = SC_METHOD_AUTO; sc_method_name(method); method++)
        if (strcmp(name, sc_method_name(method)) == 0)
            return method;
    return SC_METHOD_DEFAULT;
}

/* A filter has no way to refuse a value, so it says so once and keeps the one it has. */
static void set_method(struct settings *asked, const char *name)
{
    static _Atomic bool has_complained;
    if (method_named(name) || strcmp(name, CLASSIC) == 0) {
        snprintf(asked->method, sizeof asked->method, "%s", name);
    } else if (*name && !has_complained) {
        has_complained = true;
        fprintf(stderr, "seamcarve: method '%s': expected seams, warp, crop, auto or classic\n",
                name);
    }
}

void f0r_set_param_value(f0r_instance_t instance, f0r_param_t param, int index)
{
    struct settings *asked = &((struct filter *)instance)->asked;
    if (index == WIDTH || index == HEIGHT)
        asked->shares[index] = fmax(fmin(*(double *)param, 1), 1.0 / SC_MAX_SIDE);
    else if (index == FILL)
        asked->fills = *(double *)param >= 0.5;
    else if (index == METHOD && *(char **)param)
        set_method(asked, *(char **)param);
}

void f0r_get_param_value(f0r_instance_t instance, f0r_param_t param, int index)
{
    struct settings *asked = &((struct filter *)instance)->asked;
    if (index == WIDTH || index == HEIGHT)
        *(double *)param = asked->shares[index];
    else if (index == FILL)
        *(double *)param = asked->fills;
    else if (index == METHOD)
        *(char **)param = asked->method;
}

static int side_for(const struct filter *filter, int axis, double share)
{
    return sc_scale_side(axis ? filter->shape.height : filter->shape.width, share, 1, SC_FIT_EVEN);
}

static double greatest_loss(const struct settings *settings)
{
    return 1 - fmin(settings->shares[0], settings->shares[1]);
}

/* How much of the open stream's carving gives what is asked, from 0 to 1; or -1 if none does. */
static double ramp_for(const struct filter *filter)
{
    const struct settings *asked = &filter->asked, *opened = &filter->opened;
    if (!filter->stream || asked->fills != opened->fills ||
        strcmp(asked->method, opened->method) != 0)
        return -1;
    if (side_for(filter, 0, asked->shares[0]) == filter->size.width &&
        side_for(filter, 1, asked->shares[1]) == filter->size.height)
        return 1;
    const double spare = greatest_loss(opened) - greatest_loss(asked);
    if (!asked->fills || spare < 0 || spare > 2 * HEADROOM)
        return -1;
    const double ramp = greatest_loss(asked) / greatest_loss(opened);
    for (int axis = 0; axis < 2; axis++)
        if (abs(side_for(filter, axis, 1 - ramp * (1 - opened->shares[axis])) -
                side_for(filter, axis, asked->shares[axis])) > 2)
            return -1;
    return ramp;
}

static void report(void *opaque, enum sc_log_level level, const char *message)
{
    (void)opaque;
    if (level == SC_LOG_ERROR)
        fprintf(stderr, "seamcarve: %s\n", message);
}

static void close_stream(struct filter *filter)
{
    sc_stream_close(filter->stream);
    filter->stream = NULL;
}

/* Reopening a stream makes its seams jump, so a keyframed one is opened with HEADROOM. */
static int open_stream(struct filter *filter, bool is_keyframed)
{
    struct settings *opened = &filter->opened;
    *opened = filter->asked;
    const double loss = greatest_loss(opened);
    const double room = fmin(loss + HEADROOM, MOST_KEYFRAMED_LOSS);
    for (int axis = 0; axis < 2 && is_keyframed && loss > 0 && room > loss; axis++)
        opened->shares[axis] = 1 - (1 - opened->shares[axis]) * room / loss;
    filter->size = (sc_size){.width = side_for(filter, 0, opened->shares[0]),
                             .height = side_for(filter, 1, opened->shares[1]),
                             .scaled_width = opened->fills ? filter->shape.width : 0,
                             .scaled_height = opened->fills ? filter->shape.height : 0};
    const bool is_classic = strcmp(opened->method, CLASSIC) == 0;
    close_stream(filter);
    return sc_stream_open(&filter->stream, &filter->shape,
                          &SC_PARAMS(.sizes = &filter->size, .size_count = 1,
                                     .look = is_classic ? SC_LOOK_CLASSIC : SC_LOOK_DEFAULT,
                                     .method = method_named(opened->method),
                                     .temporal = is_classic ? SC_TEMPORAL_OFF : SC_TEMPORAL_LIVE,
                                     .backend = SC_BACKEND_CPU, .log = report));
}

/* Clears the frame around a result that does not fill it. */
static sc_picture target_in(const struct filter *filter, uint32_t *frame)
{
    sc_picture target = filter->shape;
    if (!filter->opened.fills) {
        memset(frame, 0, (size_t)target.stride[0] * (size_t)target.height);
        frame += (target.height - filter->size.height) / 2 * (target.stride[0] / BYTES_PER_PIXEL) +
                 (target.width - filter->size.width) / 2;
        target.width = filter->size.width;
        target.height = filter->size.height;
    }
    target.plane[0] = frame;
    return target;
}

static int carve(struct filter *filter, const uint32_t *in, uint32_t *out)
{
    const bool is_keyframed = filter->stream && filter->asked.fills && filter->opened.fills &&
                              strcmp(filter->asked.method, filter->opened.method) == 0;
    int status = ramp_for(filter) < 0 ? open_stream(filter, is_keyframed) : SC_OK;
    if (status)
        return status;
    const int64_t ramp = llround(ramp_for(filter) * SC_RAMP_FULL);
    sc_picture source = filter->shape;
    source.plane[0] = (void *)in;
    const sc_picture target = target_in(filter, out);
    const sc_result *result;
    status = sc_stream_push_frame(filter->stream,
                                  &SC_FRAME(.picture = &source, .time_us = filter->time_us,
                                            .ramp = ramp > 0 ? ramp : SC_ZERO, .targets = &target));
    return status ? status : sc_stream_pull(filter->stream, &result);
}

void f0r_update(f0r_instance_t instance, double time, const uint32_t *in, uint32_t *out)
{
    struct filter *filter = instance;
    const int64_t elapsed_us = host_tick(&filter->host, time);
    if (!elapsed_us)
        close_stream(filter);
    filter->time_us += elapsed_us;
    /* Only FFmpeg pads rows. If it is linked statically, only its millisecond clock reveals it. */
    if (filter->host.may_pad_rows && host_counts_milliseconds(&filter->host)) {
        filter->host.may_pad_rows = false; /* so that this is said once */
        fprintf(stderr,
                "seamcarve: warning: FFmpeg before 7.0 may garble a width of %d; "
                "scale to a multiple of 16 first\n",
                filter->shape.width);
    }
    if (carve(filter, in, out) != SC_OK) {
        close_stream(filter);
        memmove(out, in, (size_t)filter->shape.stride[0] * (size_t)filter->shape.height);
    }
}
