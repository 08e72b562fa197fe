#include "media/destination.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "media/module.h"

static bool is_same_existing_file(const char *a, const char *b)
{
    struct stat first, second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Returns the name within the folder. */
static const char *split_path(const char *path, char folder[PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    snprintf(folder, PATH_MAX, "%.*s.", (int)(name - path), path);
    return name;
}

/* However they are spelled, and whether or not the file exists yet. */
static bool name_same_file(const char *a, const char *b)
{
    char folder_a[PATH_MAX], folder_b[PATH_MAX];
    return is_same_existing_file(a, b) ||
           (!strcmp(split_path(a, folder_a), split_path(b, folder_b)) &&
            is_same_existing_file(folder_a, folder_b));
}

static int check_destination(const struct destinations *destinations, int product,
                             const struct media_info *input)
{
    const struct destination *destination = &destinations->of[product];
    const struct media_output *output = destination->output;
    struct reporter *reporter = destination->reporter;
    if (!(input->video ? output->format->video : output->format->photo))
        return fail_output(reporter, "a %s cannot be written as %s; try %s",
                           input->video ? "video" : "photo", output->format->name,
                           input->format->name);
    /* Carving a file in place can be meant; replacing it with a diagram cannot. */
    if (destination->is_view && !media_is_standard_stream(output->path) &&
        name_same_file(output->path, reporter->channel->input_path))
        return fail_output(reporter, "is the input");
    for (int earlier = 0; earlier < product; earlier++) {
        const struct destination *other = &destinations->of[earlier];
        if (other->file && name_same_file(output->path, other->output->path))
            return fail_output(reporter, "is named as two outputs");
    }
    return 0;
}

static int find_writer(struct destination *destination)
{
    destination->still_writer = still_writer_for(destination->reporter, destination->format->id);
    return destination->still_writer ? 0 : -1;
}

int destinations_open(struct destinations *destinations, struct report_channel *channel,
                      const struct media_info *input,
                      const struct media_output outputs[MEDIA_PRODUCT_COUNT])
{
    *destinations = (struct destinations){0};
    for (int product = 0; product < MEDIA_PRODUCT_COUNT; product++) {
        const struct media_output *output = &outputs[product];
        struct destination *destination = &destinations->of[product];
        destinations->reporters[product] = (struct reporter){channel, output->path};
        *destination = (struct destination){
            .reporter = &destinations->reporters[product],
            .output = output,
            .format = format_of(output->path ? output->format : format_by_id(FORMAT_NULL)),
            .is_view = product != MEDIA_RESULT,
        };
        if (!output->path || destination->format->id == FORMAT_NULL)
            continue;
        if (check_destination(destinations, product, input) ||
            (!input->video && find_writer(destination)) ||
            output_file_create(&destination->file, output->path, output->overwrite,
                               destination->reporter)) {
            destinations_discard(destinations);
            return -1;
        }
    }
    return 0;
}

/* The result goes last: it may replace the input, which a failed job must leave as it was. */
int destinations_commit(struct destinations *destinations)
{
    const char *created[MEDIA_PRODUCT_COUNT];
    int created_count = 0, status = 0;
    for (int product = MEDIA_PRODUCT_COUNT - 1; product >= 0; product--) {
        const struct destination *destination = &destinations->of[product];
        if (!destination->file)
            continue;
        const bool is_new = !output_file_is_stream(destination->file) &&
                            access(destination->output->path, F_OK) != 0;
        if (status)
            output_file_discard(destination->file);
        else if (!(status = output_file_commit(destination->file)) && is_new)
            created[created_count++] = destination->output->path;
    }
    while (status && created_count)
        unlink(created[--created_count]);
    return status;
}

void destinations_discard(struct destinations *destinations)
{
    for (int product = 0; product < MEDIA_PRODUCT_COUNT; product++)
        output_file_discard(destinations->of[product].file);
}

unsigned destinations_views(const struct destinations *destinations)
{
    return (destinations->of[MEDIA_ENERGY_VIEW].file ? SC_VIEW_ENERGY : 0) |
           (destinations->of[MEDIA_SEAMS_VIEW].file ? SC_VIEW_SEAMS : 0);
}
