#include "cli/args/scope.h"

#include <string.h>

/* Under any method, a region may need seams, and a map or a view records how they are priced. */
static bool may_use_seams_anyway(const struct options *options)
{
    for (int i = 0; i < SIDE_OUTPUTS; i++)
        if (options->side_outputs[i])
            return true;
    return options->regions.count || options->params.faces == SC_FACES_PROTECT;
}

unsigned scopes_of(const struct options *options, const struct media_format *format,
                   bool may_be_from_video, bool may_move)
{
    const char *output = options->output_path;
    const enum format_id id = format ? format_of(format)->id : FORMAT_COUNT;
    const bool may_be_progressive = !format || id == FORMAT_JPEG || id == FORMAT_JXL;
    const enum sc_method method =
        may_use_seams_anyway(options) ? SC_METHOD_SEAMS : options_method(options);
    const bool is_in[] = {
        [ANY_JOB] = true,
        [ADMISSION] = true,
        [VERDICTS] = true,
        [LOSSY_PHOTOS] =
            may_be_progressive || id == FORMAT_WEBP || id == FORMAT_AVIF || id == FORMAT_HEIC,
        [PROGRESSIVE_FORMATS] = may_be_progressive,
        [VIDEO_FORMATS] = !format || !format->photo,
        [MOVING_RESULTS] = may_move,
        [SOUND] = may_move && may_be_from_video,
        [ANY_MOTION] = may_move || may_be_from_video,
        [METADATA] = !options->output.strip,
        [SEAMS] = method != SC_METHOD_FIT && method != SC_METHOD_CROP,
        [CARVING] = method != SC_METHOD_FIT,
        [NAMED_FILES] = !output || !(media_is_standard_stream(output) ||
                                     media_is_standard_stream(options->inputs[0])),
    };
    unsigned scopes = 0;
    for (size_t i = 0; i < sizeof is_in / sizeof *is_in; i++)
        scopes |= (unsigned)is_in[i] << i;
    return scopes;
}

struct text scope_describe_idle(const struct options *options, unsigned scopes, const char *what)
{
    const char *idle[MAX_OPTIONS];
    int count = 0;
    bool is_for_method = false;
    for (const struct option_spec *spec = option_table; spec->group; spec++)
        if (options->given[spec - option_table] &&
            (!(scopes >> spec->scope & 1) || (options->use_map && spec->is_in_map))) {
            idle[count++] = spec->name;
            is_for_method |= spec->scope == SEAMS || spec->scope == CARVING;
        }
    struct text text = {""};
    for (int i = 0; i < count; i++) {
        text_separate(&text, i, count, "and");
        text_add(&text, "--%s", idle[i]);
    }
    if (count)
        text_add(&text, " %s no effect on %s", count == 1 ? "has" : "have", what);
    if (count && options->use_map)
        text_add(&text, " with --use-map");
    else if (is_for_method)
        text_add(&text, " with --method %s", sc_method_name(options_method(options)));
    return text;
}

uint32_t scope_hash(const struct options *options, unsigned scopes)
{
    uint32_t hash = 0;
    for (const struct option_spec *spec = option_table; spec->group; spec++)
        if (options->given[spec - option_table] &&
            strstr("Size Look Regions Input Output", spec->group) && spec->scope != ADMISSION &&
            scopes >> spec->scope & 1)
            hash += option_hash(spec, options);
    return hash;
}
