#include "cli/opening.h"

#include <string.h>

#include "platform/platform.h"

static int64_t source_pixels(const struct media_info *source)
{
    return (int64_t)source->width * source->height;
}

static int64_t result_pixels(const struct request *request)
{
    int64_t pixels = 0;
    for (int i = 0; i < request->task.params.size_count; i++) {
        const sc_size *size = &request->sizes[i];
        pixels += (int64_t)size->width * size->height;
        pixels += (int64_t)size->scaled_width * size->scaled_height;
    }
    return pixels;
}

/* These are video encoders, even for one picture. */
static bool has_costly_encoder(const struct media_format *format)
{
    return strcmp(format->name, "avif") == 0 || strcmp(format->name, "heic") == 0;
}

/* Gives back before it takes more, so that two files never wait for each other. */
static void reserve(struct opening *opening, const struct job_setting *setting,
                    const struct workload *workload)
{
    const struct grant grant = budget_estimate(setting->budget, workload, setting->files_to_do);
    if (opening->budget && grant.bytes <= opening->grant.bytes)
        return;
    if (opening->budget)
        budget_return(opening->budget, &opening->grant);
    const int64_t start_ns = sc_clock_ns();
    budget_take(setting->budget, &grant);
    opening->waited_ns += sc_clock_ns() - start_ns;
    opening->budget = setting->budget;
    opening->grant = grant;
}

static struct workload guess_workload(const struct media_input *input,
                                      const struct options *options)
{
    const struct media_info *source = media_info(input);
    return (struct workload){.source_pixels = source_pixels(source),
                             .is_moving = source->video || options->ramp};
}

/* The whole picture is decoded, and to find its bars that is done on opening. */
static void reserve_for_uncropped(struct opening *opening, const struct job *job,
                                  const struct job_setting *setting, struct workload *workload)
{
    struct media_reading whole = setting->options->reading;
    whole.crop = MEDIA_CROP_NONE;
    struct media_input *input;
    struct media_error error;
    if (media_open(&input, job->input, &whole, NULL, &error) != 0)
        return;
    *workload = guess_workload(input, setting->options);
    media_close(input);
    reserve(opening, setting, workload);
}

static bool open_and_resolve(struct opening *opening, const struct job *job,
                             const struct job_setting *setting,
                             const struct media_listener *listener, struct media_error *error)
{
    const struct options *options = setting->options;
    struct workload workload = {0};
    if (options->reading.crop && setting->budget->files > 1 && job->file.kind == FILE_REGULAR)
        reserve_for_uncropped(opening, job, setting, &workload);
    if (media_open(&opening->input, job->input, &options->reading, listener, error) != 0)
        return false;
    if (!workload.source_pixels)
        workload = guess_workload(opening->input, options);
    if (options->regions.count)
        reserve(opening, setting, &workload);

    const struct media_format *format =
        naming_format(setting->naming, job, media_info(opening->input));
    if (!request_resolve(&opening->request, opening->input, format, options, error))
        return false;
    workload.result_pixels = result_pixels(&opening->request);
    workload.has_costly_encoder = has_costly_encoder(format);
    reserve(opening, setting, &workload);
    opening->request.task.params.threads = opening->grant.threads;
    return true;
}

static bool name_results(struct opening *opening, const struct job *job,
                         const struct naming *naming, struct media_error *error)
{
    struct request *request = &opening->request;
    for (int i = 0; i < request->task.params.size_count; i++) {
        if (!naming_add(&opening->outputs, naming, job, media_info(opening->input),
                        request->named[i], error))
            return false;
        request->results[i].path = opening->outputs.paths[i];
    }
    return true;
}

bool opening_begin(struct opening *opening, const struct job *job,
                   const struct job_setting *setting, const struct media_listener *listener,
                   struct media_error *error)
{
    *opening = (struct opening){0};
    return open_and_resolve(opening, job, setting, listener, error) &&
           name_results(opening, job, setting->naming, error);
}

void opening_end(struct opening *opening)
{
    media_close(opening->input);
    path_list_free(&opening->outputs);
    if (opening->budget)
        budget_return(opening->budget, &opening->grant);
}
