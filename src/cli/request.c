#include "cli/request.h"

const struct media_format *request_format(const struct options *options, const char *path,
                                          const struct media_info *source)
{
    const struct media_format *format = options->output.format;
    if (!format && path)
        format = media_format_by_path(path);
    return format ? format : source->format;
}

/* The Output options are meant for the result, and might not suit a view's format. */
static struct media_output describe_view(const char *path, const struct options *options,
                                         const struct media_info *source)
{
    const struct media_format *named = path ? media_format_by_path(path) : NULL;
    return (struct media_output){.path = path,
                                 .format = named ? named : source->format,
                                 .overwrite = options->output.overwrite,
                                 .crf = -1};
}

bool request_resolve(struct request *request, struct media_input *input,
                     const struct media_format *format, const struct options *options,
                     struct media_error *error)
{
    (void)error;
    const struct media_info *source = media_info(input);
    /* An animation can have any size; only video encoders want an even one. */
    const bool even = !(media_format_is_null(format) ? source->format : format)->photo;
    const struct size size = request->named[0] = size_resolve(&options->size, source, even);
    request->sizes[0] = (sc_size){.width = (int)size.width, .height = (int)size.height};
    request->results[0] = options->output;
    request->results[0].format = format;
    request->task = (struct media_task){.params = options->params, .results = request->results};
    request->task.params.sizes = request->sizes;
    request->task.params.size_count = 1;
    for (int view = 0; view < MEDIA_VIEW_COUNT; view++)
        request->task.views[view] = describe_view(options->view_paths[view], options, source);
    return true;
}
