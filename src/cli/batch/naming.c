#include "cli/batch/naming.h"

#include "cli/args/template.h"
#include "cli/path.h"

const struct media_format *naming_default_format(const struct options *options,
                                                 const struct media_info *source)
{
    return options->ramp && !source->format->video ? media_format_by_name("mp4") : source->format;
}

bool naming_init(struct naming *naming, const struct options *options)
{
    *naming = (struct naming){.options = options};
    const char *text = options->destination;
    if (!text)
        return true;
    template_check(text, &naming->fields);
    naming->has_sizes = naming->fields & (TEMPLATE_WIDTH | TEMPLATE_HEIGHT);
    const char *ending = naming->fields ? "" : *path_name(text) ? "/{name}.{ext}" : "{name}.{ext}";
    if (snprintf(naming->pattern, PATH_MAX, "%s%s", text, ending) >= PATH_MAX)
        return false;

    char fixed[PATH_MAX];
    snprintf(fixed, sizeof fixed, "%.*s", (int)template_fixed_length(naming->pattern),
             naming->pattern);
    return template_expand(naming->folder, PATH_MAX, fixed,
                           &(struct template_values){"", "", 0, 0});
}

/* An output keeps its input's extension if that format can be written. NULL: the content
 * decides. */
static const char *known_extension(const struct naming *naming, const struct job *job)
{
    const struct options *options = naming->options;
    if (options->output.format)
        return options->output.format->extensions[0];
    const char *own = path_extension(job->relative);
    if (!*own)
        return naming->fields ? NULL : own;
    const struct media_format *format = media_format_by_path(own);
    return format && (format->video || !options->ramp) ? own + 1 : NULL;
}

/* An AVIF input may be animated, but only still AVIF can be written. */
static bool may_be_animated_avif(const struct naming *naming, const struct job *job)
{
    return !naming->options->output.format &&
           media_format_by_path(job->relative) == media_format_by_name("avif");
}

bool naming_needs_header(const struct naming *naming, const struct job *job)
{
    return naming->options->destination && (naming->has_sizes || !known_extension(naming, job) ||
                                            may_be_animated_avif(naming, job));
}

static bool expand(char path[PATH_MAX], const struct naming *naming, const struct job *job,
                   const struct media_info *source, struct size size)
{
    if (!naming->options->destination)
        return snprintf(path, PATH_MAX, "%s", naming->options->output_path) < PATH_MAX;

    const char *own = path_extension(job->relative), *extension = known_extension(naming, job);
    if (source && (!extension || (source->video && may_be_animated_avif(naming, job))))
        extension = naming_default_format(naming->options, source)->extensions[0];
    else if (!extension)
        extension = *own ? own + 1 : own;
    char name[PATH_MAX];
    const struct template_values values = {name, extension, size.width, size.height};
    if (snprintf(name, PATH_MAX, "%.*s", (int)(own - job->relative), job->relative) >= PATH_MAX ||
        !template_expand(path, PATH_MAX, naming->pattern, &values))
        return false;
    if (media_is_standard_stream(path))
        snprintf(path, PATH_MAX, "./-");
    return true;
}

const struct media_format *naming_format(const struct naming *naming, const struct job *job,
                                         const struct media_info *source)
{
    char path[PATH_MAX];
    const struct media_format *format = naming->options->output.format;
    if (!format && expand(path, naming, job, source, (struct size){1, 1}))
        format = media_format_by_path(path);
    return format ? format : naming_default_format(naming->options, source);
}

const char *naming_add(struct string_list *outputs, const struct naming *naming,
                       const struct job *job, const struct media_info *source, struct size size)
{
    char path[PATH_MAX];
    if (!expand(path, naming, job, source, size))
        return "the name of its output would be too long";
    return string_list_add(outputs, path) ? NULL : "out of memory";
}
