#include "cli/dry_run.h"

#include <stdio.h>

#include "cli/escape.h"
#include "cli/file_facts.h"

enum { MAX_OUTPUTS = SC_MOST_SIZES + MEDIA_VIEW_COUNT + 1 };

static int list_outputs(const char *paths[MAX_OUTPUTS], const struct media_task *task)
{
    int count = 0;
    for (int i = 0; i < task->params.size_count; i++)
        paths[count++] =
            media_format_is_null(task->results[i].format) ? "(nothing)" : task->results[i].path;
    for (int view = 0; view < MEDIA_VIEW_COUNT; view++)
        if (task->views[view].path)
            paths[count++] = task->views[view].path;
    if (task->save_map)
        paths[count++] = task->save_map;
    return count;
}

bool dry_run_print(const char *input, const struct media_task *task, struct media_error *error)
{
    const char *paths[MAX_OUTPUTS];
    const int count = list_outputs(paths, task);
    for (int i = 0; i < count; i++) {
        const enum file_kind kind = file_facts_of(paths[i]).kind;
        if (kind == FILE_FOLDER || (kind == FILE_REGULAR && !task->results[0].overwrite)) {
            error->path = paths[i];
            snprintf(error->cause, sizeof error->cause, "%s",
                     kind == FILE_FOLDER ? "is a folder" : "already exists (-f replaces it)");
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        escape_for_terminal(stdout, input);
        fputs(" -> ", stdout);
        escape_for_terminal(stdout, paths[i]);
        putchar('\n');
    }
    return true;
}
