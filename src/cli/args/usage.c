#include "cli/args/usage.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/args/template.h"
#include "cli/args/values.h"
#include "cli/path.h"

bool usage_refuse(struct usage_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

static bool check_operands(const struct options *options, struct usage_error *error)
{
    const char *batch_option = options->files_from    ? "--files-from"
                               : options->shard.count ? "--shard"
                               : options->recursive   ? "-r"
                                                      : NULL;
    if (batch_option && !options->destination)
        return usage_refuse(error, "%s is for a batch, and needs -o DEST", batch_option);
    if (!options->destination && !options->output_path)
        return usage_refuse(error, "expected IN OUT, or -o DEST IN...; see --help");
    if (options->input_count == 0 && !options->files_from)
        return usage_refuse(error, "no input given");
    if (options->output_path && !*options->output_path)
        return usage_refuse(error, "a file name is empty");
    for (int i = 0; i < options->input_count; i++) {
        if (options->destination && media_is_standard_stream(options->inputs[i]))
            return usage_refuse(error, "standard input has no name to use in -o; use - OUT");
        if (!*options->inputs[i])
            return usage_refuse(error, "a file name is empty");
    }
    return true;
}

static bool check_size(const struct options *options, struct usage_error *error)
{
    const struct size_options *size = &options->size;
    const bool has_length = size->widths.count || size->heights.count;
    const bool has_shape = options_fit_a_slot(options);
    const bool removes = options_remove_a_region(options);
    if (size->aspects.count && size->slots.count)
        return usage_refuse(error, "-a cannot be combined with -s");
    if (has_length && has_shape)
        return usage_refuse(error, "%s cannot be combined with -w or -h",
                            size->slots.count ? "-s" : "-a");
    if (size->keep && !removes)
        return usage_refuse(error, "--keep-size needs --remove; did you mean --scale-back?");
    if (size->keep && (has_length || has_shape))
        return usage_refuse(error, "--keep-size cannot be combined with -w, -h, -a or -s");
    if (size->grow && !has_shape)
        return usage_refuse(error, "--grow needs -a or -s; -w and -h enlarge without it");
    if (!has_length && !has_shape && !removes && !size->most.width)
        return usage_refuse(error, "no size given: use -w, -h, -a, -s, --max-size or --remove");
    if (size_count(size) > SC_MOST_SIZES)
        return usage_refuse(error, "-w and -h combine into %d sizes; the most is %d",
                            size_count(size), SC_MOST_SIZES);
    return true;
}

static bool check_look(const struct options *options, struct usage_error *error)
{
    const enum sc_method method = options_method(options);
    if (options->zoom && method != SC_METHOD_AUTO && method != SC_METHOD_CROP)
        return usage_refuse(error, "--zoom trims the picture, so it needs --method auto or crop");
    if (options->params.look != SC_LOOK_CLASSIC)
        return true;
    if (options->focus.count)
        return usage_refuse(error, "--classic cannot be combined with --focus; try --protect");
    if (options->params.method != SC_METHOD_DEFAULT)
        return usage_refuse(error, "--classic cannot be combined with --method");
    if (region_list_find(&options->regions, MASK_IMPORTANCE) >= 0)
        return usage_refuse(error, "--classic cannot be combined with --importance");
    return true;
}

/* `name` is OUT or a template whose extension is spelt out, or else NULL. */
static bool check_format(const struct options *options, const char *name, struct usage_error *error)
{
    const struct media_format *format = options->output.format;
    if (!format && name && *path_extension(name)) {
        format = media_format_by_path(name);
        if (!format)
            return usage_refuse(
                error, "%.300s: cannot write this extension; change it or use --format", name);
    }
    if (options->ramp && format && !format->video)
        return usage_refuse(error, "--ramp makes moving pictures, which %s cannot hold; try gif",
                            format->name);
    return true;
}

/* Slots get distinct names if they differ in a side that the template uses. Aspects need both {w}
 * and {h}, since the side that an aspect changes depends on the input. */
static bool shapes_get_names_of_their_own(const struct size_options *size, unsigned fields)
{
    const struct size *slots = size->slots.items;
    if (fields & TEMPLATE_WIDTH && fields & TEMPLATE_HEIGHT)
        return true;
    for (int i = 0; i < size->slots.count; i++)
        for (int k = 0; k < i; k++)
            if ((!(fields & TEMPLATE_WIDTH) || slots[i].width == slots[k].width) &&
                (!(fields & TEMPLATE_HEIGHT) || slots[i].height == slots[k].height))
                return false;
    return size->aspects.count <= 1;
}

/* `fields` are the placeholders in the outputs' name. */
static bool check_sizes_have_names(const struct options *options, unsigned fields,
                                   struct usage_error *error)
{
    if (!options_write_files(options))
        return true;
    if (options->size.widths.count > 1 && !(fields & TEMPLATE_WIDTH))
        return usage_refuse(error, "several widths need {w} in -o, as in -o '{name}-{w}.{ext}'");
    if (options->size.heights.count > 1 && !(fields & TEMPLATE_HEIGHT))
        return usage_refuse(error, "several heights need {h} in -o, as in -o '{name}-{h}.{ext}'");
    if (!shapes_get_names_of_their_own(&options->size, fields))
        return usage_refuse(
            error, "several shapes need {w} and {h} in -o, as in -o '{name}-{w}x{h}.{ext}'");
    return true;
}

static bool check_output_path(const struct options *options, struct usage_error *error)
{
    const char *path = options->output_path;
    unsigned fields;
    if (!template_check(path, &fields) && fields)
        return usage_refuse(error, "%.300s: placeholders work only in -o DEST", path);
    return check_sizes_have_names(options, 0, error) && check_format(options, path, error);
}

static bool check_destination(const struct options *options, struct usage_error *error)
{
    const char *text = options->destination;
    unsigned fields, in_extension;
    const char *fault = template_check(text, &fields);
    if (fault)
        return usage_refuse(error, "%.300s: %s", text, fault);
    if (media_is_standard_stream(text))
        return usage_refuse(error,
                            "-o takes a folder or a template; for standard output, use IN -");
    if (!fields && *path_extension(text) && media_format_by_path(text))
        return usage_refuse(
            error, "%.300s: -o takes a folder or a template; for one file, use IN OUT", text);

    template_check(path_extension(text), &in_extension);
    return check_sizes_have_names(options, fields, error) &&
           check_format(options, fields && !in_extension ? text : NULL, error);
}

/* Each of these options names one file, which every input of a batch would overwrite. */
static bool check_side_outputs(const struct options *options, struct usage_error *error)
{
    static const char *const names[SIDE_OUTPUTS] = {[MEDIA_ENERGY] = "--show-energy",
                                                    [MEDIA_SEAMS] = "--show-seams",
                                                    [SAVED_MAP] = "--save-map"};
    for (int i = 0; i < SIDE_OUTPUTS; i++) {
        const char *path = options->side_outputs[i];
        if (!path)
            continue;
        if (i == SAVED_MAP && options->use_map)
            return usage_refuse(error, "--save-map cannot be combined with --use-map");
        if (options->files_from)
            return usage_refuse(error, "%s takes one input, not --files-from", names[i]);
        if (options->input_count > 1)
            return usage_refuse(error, "%s takes one input, not %d", names[i],
                                options->input_count);
        if (options->destination && path_is_folder(options->inputs[0]))
            return usage_refuse(error, "%s takes one input, not a folder", names[i]);
        if (i != SAVED_MAP && *path_extension(path) && !media_format_by_path(path))
            return usage_refuse(error, "%.300s: cannot write this extension", path);
    }
    return true;
}

/* Refuses MASK@TIME, unless a file really has that name. */
static bool check_masks_have_no_time(const struct options *options, struct usage_error *error)
{
    for (int i = 0; i < options->mask_count; i++) {
        const char *path = options->side_inputs[i], *at = strrchr(path, '@');
        if (at && span_parse(at + 1, &(struct media_span){0}) && access(path, F_OK) != 0)
            return usage_refuse(
                error, "%.300s: a mask file takes no time; use a rectangle or a mask video", path);
    }
    return true;
}

bool usage_check(const struct options *options, struct usage_error *error)
{
    if (options->regions.count > MAX_REGIONS)
        return usage_refuse(error, "%d regions, and the most is %d; paint them into one mask",
                            options->regions.count, MAX_REGIONS);
    if (options->focus.count > SC_MOST_FOCUSES)
        return usage_refuse(error, "--focus is given %d times, and the most is %d",
                            options->focus.count, SC_MOST_FOCUSES);
    if (options->keeps_private && options->output.strip_private)
        return usage_refuse(error, "--keep-private cannot be combined with --strip-private");
    return check_operands(options, error) && check_size(options, error) &&
           check_look(options, error) && check_masks_have_no_time(options, error) &&
           (options->destination ? check_destination : check_output_path)(options, error) &&
           check_side_outputs(options, error);
}
