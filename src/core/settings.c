#include "core/settings.h"

#include <string.h>

#include "core/analyse/masks.h"
#include "core/analyse/timeline.h"
#include "core/passes/removal_size.h"
#include "core/picture_pool.h"
#include "core/saved_map.h"

/* The size of sc_params in the first release; no caller's is smaller. */
#define OLDEST_PARAMS_SIZE (offsetof(sc_params, map_size) + sizeof(size_t))
#define MAX_THREADS 1024
/* This rigidity lets seams bend round a subject without fraying straight edges. */
#define SEAMS_RIGIDITY 15

bool sc_adopt_struct(void *own, size_t own_size, const void *given, size_t given_size)
{
    memset(own, 0, own_size);
    memcpy(own, given, given_size < own_size ? given_size : own_size);
    return given_size <= own_size ||
           sc_is_zeroed((const char *)given + own_size, given_size - own_size);
}

static int check_look(struct sc_context *context)
{
    sc_params *params = &context->params;
    if ((unsigned)params->look > SC_LOOK_CLASSIC)
        return sc_fail(context, SC_EINVAL, "unknown look %d", (int)params->look);
    if (!sc_method_name(params->method))
        return sc_fail(context, SC_EINVAL, "unknown method %d", (int)params->method);
    if (params->look == SC_LOOK_CLASSIC && !params->map && (params->method || params->importance))
        return sc_fail(context, SC_EINVAL, "the classic look takes no method and no importance");
    if ((unsigned)params->energy > SC_ENERGY_GRADIENT)
        return sc_fail(context, SC_EINVAL, "unknown energy %d", (int)params->energy);
    if ((unsigned)params->faces > SC_FACES_PROTECT)
        return sc_fail(context, SC_EINVAL, "unknown face mode %d", (int)params->faces);
    if ((unsigned)params->temporal > SC_TEMPORAL_LIVE)
        return sc_fail(context, SC_EINVAL, "unknown temporal mode %d", (int)params->temporal);
    if (params->views & ~(unsigned)(SC_VIEW_ENERGY | SC_VIEW_SEAMS | SC_VIEW_SUBJECT))
        return sc_fail(context, SC_EINVAL, "unknown views %#x", params->views);
    if (!sc_is_within(params->rigidity, SC_ZERO, 100) ||
        !sc_is_within(params->amount, SC_ZERO, 100))
        return sc_fail(context, SC_EINVAL, "rigidity %d and amount %d must be 0 to 100",
                       params->rigidity, params->amount);
    if (params->analyses_only && (params->look == SC_LOOK_CLASSIC || params->map))
        return sc_fail(context, SC_EINVAL, "only the default look, with no map, can just analyse");
    params->saves_maps |= params->analyses_only != 0;
    if (params->temporal == SC_TEMPORAL_LIVE) {
        params->temporal = SC_TEMPORAL_STEADY;
        context->frames_ahead = 1;
    }
    return SC_OK;
}

static bool is_valid_box(sc_box box)
{
    return box.left >= 0 && box.left <= box.right && box.right <= 1 && box.top >= 0 &&
           box.top <= box.bottom && box.bottom <= 1;
}

static int check_framing(struct sc_context *context)
{
    const sc_params *params = &context->params;
    if ((unsigned)params->fill > SC_FILL_TRANSPARENT)
        return sc_fail(context, SC_EINVAL, "unknown fill %d", (int)params->fill);
    if (params->fill == SC_FILL_TRANSPARENT && !(context->shape.flags & SC_ALPHA))
        return sc_fail(context, SC_EINVAL, "a transparent fill needs a picture with alpha");
    if (!sc_is_within(params->focus_count, 0, SC_MOST_FOCUSES) ||
        (params->focus_count && !params->focus))
        return sc_fail(context, SC_EINVAL, "impossible list of %d boxes to focus on",
                       params->focus_count);
    if (params->look == SC_LOOK_CLASSIC && (params->focus_count || params->zooms))
        return sc_fail(context, SC_EINVAL, "the classic look takes no focus and no zoom");
    for (int i = 0; i < params->focus_count; i++) {
        const sc_period period =
            params->focus_periods ? params->focus_periods[i] : (sc_period){INT64_MIN, INT64_MAX};
        if (!is_valid_box(context->focus[i] = params->focus[i]))
            return sc_fail(context, SC_EINVAL, "a box to focus on is not within the picture");
        if (period.end_us < period.start_us)
            return sc_fail(context, SC_EINVAL, "the period of a focus ends before it starts");
        context->focus_periods[i] = period;
    }
    return SC_OK;
}

static int resolve_machine(struct sc_context *context)
{
    sc_params *params = &context->params;
    if (!sc_simd_name(params->simd))
        return sc_fail(context, SC_EINVAL, "unknown SIMD level %d", (int)params->simd);
    if (!sc_simd_supported(params->simd))
        return sc_fail(context, SC_EUNSUPPORTED, "this CPU lacks %s", sc_simd_name(params->simd));
    if (params->simd == SC_SIMD_AUTO)
        for (enum sc_simd level = SC_SIMD_SCALAR; sc_simd_name(level); level++)
            if (sc_simd_supported(level))
                params->simd = level;
    if (params->threads < 0)
        return sc_fail(context, SC_EINVAL, "impossible thread count %d", params->threads);
    params->threads = sc_min(params->threads ? params->threads : sc_cpu_count(), MAX_THREADS);
    if (!sc_backend_name(params->backend))
        return sc_fail(context, SC_EINVAL, "unknown backend %d", (int)params->backend);
    return SC_OK;
}

int sc_context_init(struct sc_context *context, const sc_picture *shape, const sc_params *params)
{
    *context = (struct sc_context){.callback_lock = PTHREAD_MUTEX_INITIALIZER};
    if (params->size < OLDEST_PARAMS_SIZE)
        return SC_EINVAL;
    if (!sc_adopt_struct(&context->params, sizeof *params, params, params->size))
        return sc_fail(context, SC_EUNSUPPORTED, "the parameters need a newer libseamcarve");
    const char *fault = sc_shape_fault(shape);
    if (fault)
        return sc_fail(context, SC_EINVAL, "%s (%dx%d)", fault, shape->width, shape->height);
    if (!(context->pictures = sc_picture_pool_create()))
        return sc_no_memory(context);
    context->shape = *shape;
    int status = check_look(context);
    if (!status)
        status = check_framing(context);
    return status ? status : resolve_machine(context);
}

static int check_size(struct sc_context *context, int width, int height)
{
    const sc_picture shape = sc_shape_resized(&context->shape, width, height);
    return sc_shape_fault(&shape)
               ? sc_fail(context, SC_EINVAL, "impossible size %dx%d", width, height)
               : SC_OK;
}

static int resolve_sizes(struct sc_context *context)
{
    const sc_params *params = &context->params;
    if (!sc_is_within(params->size_count, 0, SC_MOST_SIZES) ||
        (params->size_count && !params->sizes))
        return sc_fail(context, SC_EINVAL, "impossible list of %d sizes", params->size_count);
    context->size_count = sc_max(params->size_count, 1);
    int status = SC_OK;
    for (int i = 0; i < context->size_count && !status; i++) {
        sc_size *size = &context->sizes[i];
        *size = params->size_count ? params->sizes[i]
                                   : (sc_size){.width = params->width, .height = params->height};
        if (!sc_is_zeroed(size->reserved, sizeof size->reserved))
            return sc_fail(context, SC_EINVAL,
                           "a size was not zeroed, or needs a newer libseamcarve");
        size->width = size->width ? size->width : context->shape.width;
        size->height = size->height ? size->height : context->shape.height;
        size->scaled_width = size->scaled_width ? size->scaled_width : size->width;
        size->scaled_height = size->scaled_height ? size->scaled_height : size->height;
        if (!(status = check_size(context, size->width, size->height)))
            status = check_size(context, size->scaled_width, size->scaled_height);
    }
    return status;
}

static int follow_masks(struct sc_context *context)
{
    sc_params *params = &context->params;
    const sc_picture *shape = &context->shape;
    const char *fault = sc_mask_fault(params->protect, shape->width, shape->height);
    if (fault || (fault = sc_mask_fault(params->remove, shape->width, shape->height)))
        return sc_fail(context, SC_EINVAL, "%s", fault);
    if (!params->removal && !params->remove)
        return SC_OK;
    if (params->removal)
        context->removal = *params->removal;
    else if (sc_measure_removal(&context->removal, params->remove, params->protect) == SC_ENOMEM)
        return sc_no_memory(context);
    params->removal = &context->removal;

    /* One removal serves every size, so the smallest decides its axis. */
    sc_size least = context->sizes[0];
    for (int i = 1; i < context->size_count; i++) {
        least.width = sc_min(least.width, context->sizes[i].width);
        least.height = sc_min(least.height, context->sizes[i].height);
    }
    const enum sc_axis axis = sc_removal_axis(params->removal, shape, least);
    const int seams = params->removal->seams[axis], length = sc_length_along(shape, axis);
    if (seams < 0 || seams >= length)
        return sc_fail(context, SC_EINVAL, "removing the region would leave nothing");
    const bool grows_back = (axis == SC_AXIS_WIDTH ? least.width : least.height) > length - seams;
    context->fills_holes =
        seams && (params->frames == 1 || grows_back) && sc_seeks_subject(context);
    context->removed_axis = axis;
    context->removed_seams = context->fills_holes ? 0 : seams;
    return SC_OK;
}

static int follow_map(struct sc_context *context)
{
    sc_params *params = &context->params;
    struct sc_map_settings settings;
    struct sc_saved_analysis saved = {0};
    int status = sc_read_map(context, &settings, &saved, params->map, params->map_size);
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        const struct sc_record *removal =
            sc_record_at(&saved, sc_key_for(SC_RECORD_REMOVAL, &context->shape, axis));
        if (removal) {
            context->removed_axis = axis;
            context->removed_seams = removal->count;
        }
    }
    sc_saved_analysis_clear(&saved);
    if (status)
        return status;
    context->misses_removal = params->remove || params->removal;
    context->frames_ahead = settings.frames_ahead;
    params->look = settings.look;
    params->energy = settings.energy;
    params->faces = settings.faces;
    params->temporal = settings.temporal;
    /* The saved rigidity applies only if the saved method is used too. */
    bool is_as_saved = settings.look == SC_LOOK_CLASSIC ||
                       (settings.method && (!params->method || params->method == settings.method));
    params->method = params->method ? params->method : settings.method;
    params->rigidity = !is_as_saved ? 0 : settings.rigidity ? settings.rigidity : SC_ZERO;
    params->amount = settings.amount == 100 ? 0 : settings.amount ? settings.amount : SC_ZERO;
    return SC_OK;
}

int sc_settle_sizes(struct sc_context *context)
{
    int status = resolve_sizes(context);
    if (status || (status = context->params.map ? follow_map(context) : follow_masks(context)))
        return status;
    sc_params *params = &context->params;
    const bool is_classic = params->look == SC_LOOK_CLASSIC;
    params->energy = params->energy ? params->energy : SC_ENERGY_FORWARD;
    if (!params->faces)
        params->faces = is_classic ? SC_FACES_IGNORE : SC_FACES_FAVOUR;
    if (!params->temporal)
        params->temporal = is_classic ? SC_TEMPORAL_OFF : SC_TEMPORAL_STEADY;
    sc_picture *remains = &context->remains;
    *remains = context->shape;
    *(context->removed_axis == SC_AXIS_WIDTH ? &remains->width : &remains->height) -=
        context->removed_seams;
    if (!context->frames_ahead)
        context->frames_ahead = sc_frames_ahead(context);
    return SC_OK;
}

static bool scales_back(const struct sc_context *context)
{
    const sc_picture *shape = &context->shape;
    for (const sc_size *size = context->sizes; size < context->sizes + context->size_count; size++)
        if (size->scaled_width == shape->width && size->scaled_height == shape->height &&
            (size->width != shape->width || size->height != shape->height))
            return true;
    return false;
}

/* A crop grows by an even scale, from the largest window on the source that has its shape. */
static void shrink_to_window(sc_size *size, const sc_picture *source)
{
    const int64_t width = size->width, height = size->height;
    if (width <= source->width && height <= source->height)
        return;
    if (width * source->height > height * source->width) {
        size->width = source->width;
        size->height = sc_max((int)((height * source->width + width / 2) / width), 1);
    } else {
        size->width = sc_max((int)((width * source->height + height / 2) / height), 1);
        size->height = source->height;
    }
}

static struct sc_goal goal_for(const struct sc_context *context, enum sc_method method, int source,
                               int length)
{
    const bool narrows = length < source;
    struct sc_goal goal = {
        .carved = source + (int)((int64_t)(length - source) * context->method.amount / 100),
        .length = length,
        .may_trim = narrows && (method == SC_METHOD_AUTO || method == SC_METHOD_CROP),
        .may_squeeze = method != SC_METHOD_CROP,
        .fills_slot = context->method.fills_slot,
        .bounds = {0, 1}};
    if (method == SC_METHOD_SEAMS)
        goal.seams = narrows ? SC_MOSTLY_SEAMS : SC_SMOOTH_SEAMS;
    else if (context->method.named == SC_METHOD_WARP && context->method.rigidity < 100)
        goal.seams = SC_SMOOTH_SEAMS;
    else if (method == SC_METHOD_AUTO && narrows)
        goal.seams = SC_CHEAP_SEAMS;
    return goal;
}

void sc_settle_method(struct sc_context *context, bool is_ramped)
{
    const sc_params *params = &context->params;
    const bool is_classic = params->look == SC_LOOK_CLASSIC;
    struct sc_method_settings *own = &context->method;
    own->deforms_on_purpose = is_ramped || scales_back(context);
    /* A ramp, scaling back, an amount or a rigidity asks for deformation, so none trims. */
    const bool implies_warp = own->deforms_on_purpose || params->amount || params->rigidity;
    own->named = is_classic                        ? SC_METHOD_DEFAULT
                 : !params->method && implies_warp ? SC_METHOD_WARP
                                                   : params->method;
    const bool is_straight = own->named == SC_METHOD_WARP || own->named == SC_METHOD_CROP;
    const int usual_rigidity = is_classic ? 0 : is_straight ? 100 : SEAMS_RIGIDITY;
    own->rigidity = params->rigidity ? sc_max(params->rigidity, 0) : usual_rigidity;
    own->amount = params->amount ? sc_max(params->amount, 0) : 100;
    const bool is_free = !is_classic && own->named <= SC_METHOD_AUTO;
    const bool may_trim = is_free || own->named == SC_METHOD_CROP;
    own->fills_slot = params->fill && may_trim && !own->deforms_on_purpose;
    own->may_leave_margins = own->fills_slot && is_free;
    own->zooms = params->zooms && may_trim;

    for (int i = 0; i < context->size_count; i++) {
        sc_size *size = &context->sizes[i];
        const bool grows =
            size->width > context->shape.width || size->height > context->shape.height;
        const enum sc_method method = is_classic   ? SC_METHOD_SEAMS
                                      : own->named ? own->named
                                      : grows      ? SC_METHOD_WARP
                                                   : SC_METHOD_AUTO;
        if (method == SC_METHOD_CROP)
            shrink_to_window(size, &context->remains);
        own->goals[i][SC_AXIS_WIDTH] =
            goal_for(context, method, context->remains.width, size->width);
        own->goals[i][SC_AXIS_HEIGHT] =
            goal_for(context, method, context->remains.height, size->height);
    }
}
