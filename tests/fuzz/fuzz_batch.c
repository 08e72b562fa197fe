/* Templates and lists of files, and the names that they give together. */
#include <stdlib.h>
#include <string.h>

#include "cli/args/template.h"
#include "cli/batch/file_list.h"
#include "cli/batch/naming.h"
#include "cli/path.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int count_steps_up(const char *path)
{
    int count = 0;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        count += length == 2 && path[0] == '.' && path[1] == '.';
    }
    return count;
}

static bool have_same_name(const char *a, const char *b)
{
    const size_t length = (size_t)(path_extension(a) - a);
    return length == (size_t)(path_extension(b) - b) && strncmp(a, b, length) == 0;
}

static void check_name(const struct naming *naming, const char *output)
{
    if (strncmp(output, naming->folder, strlen(naming->folder)) != 0 ||
        (output[0] == '/' && naming->pattern[0] != '/'))
        abort();
    if (!strstr(naming->pattern, "..") && count_steps_up(output))
        abort();
}

static void check_list(const struct naming *naming, struct file_list *list)
{
    const struct media_info source = {.format = media_format_by_name("png")};
    struct string_list outputs = {0};
    char *previous = NULL;
    int64_t side = 1;
    for (const char *path; (path = file_list_next(list)); side = side * 11 % 1110) {
        const struct job job = {.relative = path_confined(path)};
        if (!*path || job.relative[0] == '/' || count_steps_up(job.relative))
            abort();
        if (!*job.relative || naming_add(&outputs, naming, &job, &source, (struct size){side, 1})) {
            free(job.relative);
            continue;
        }
        const char *output = outputs.items[outputs.count - 1];
        check_name(naming, output);
        if (previous && template_keeps_names_apart(naming->pattern) &&
            !have_same_name(previous, job.relative) &&
            strcmp(output, outputs.items[outputs.count - 2]) == 0)
            abort();
        free(previous);
        previous = job.relative;
    }
    free(previous);
    string_list_free(&outputs);
}

/* A DEST, a zero byte and a list. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *end = size ? memchr(data, 0, size) : NULL;
    if (!end || end == data || end == data + size - 1)
        return 0;
    const struct options options = {.destination = (const char *)data};
    unsigned fields;
    struct naming naming;
    if (template_check(options.destination, &fields) || !naming_init(&naming, &options))
        return 0;

    FILE *file = fmemopen((void *)(end + 1), size - (size_t)(end + 1 - data), "r");
    struct file_list list;
    if (file_list_read(&list, file) == 0) {
        check_list(&naming, &list);
        free(list.text);
    }
    fclose(file);
    return 0;
}
