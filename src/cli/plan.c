#include "cli/plan.h"

#include <errno.h>
#include <string.h>

#include "cli/clashes.h"
#include "cli/inputs.h"
#include "cli/path.h"
#include "cli/shard.h"
#include "cli/shared_inputs.h"
#include "cli/survey.h"
#include "cli/update.h"

static bool writes_files(const struct options *options)
{
    return !media_format_is_null(options->output.format);
}

static bool check_operands(struct naming *naming, const struct options *options)
{
    if (!naming_init(naming, options)) {
        message(SC_LOG_ERROR, "-o", "%s", strerror(ENAMETOOLONG));
        return false;
    }
    if (writes_files(options) && !options->destination &&
        file_facts_of(options->output_path).kind == FILE_FOLDER) {
        message(SC_LOG_ERROR, options->output_path, "is a folder; use -o to write into it");
        return false;
    }
    if (!options->destination && file_facts_of(options->inputs[0]).kind == FILE_FOLDER) {
        message(SC_LOG_ERROR, options->inputs[0], "is a folder; use -o DEST to carve its files");
        return false;
    }
    return true;
}

static bool has_any_job(const struct job_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->jobs[i].state != JOB_PASSED_OVER)
            return true;
    return false;
}

/* Clashes come before shards and -u, so that a batch fails alike however it is split or resumed. */
static bool choose_jobs(struct plan *plan, const struct options *options)
{
    struct job_list *list = &plan->to_do;
    shared_inputs_pass_over(list, options);
    if (list->count > 1 && !shared_inputs_check(options))
        return false;
    if (!survey_inputs(list, &plan->naming, &plan->crew) ||
        (writes_files(options) && !clashes_resolve(list))) {
        message(SC_LOG_ERROR, NULL, "out of memory");
        return false;
    }
    if (!has_any_job(list))
        message(SC_LOG_WARNING, NULL, "found no photos or video%s",
                options->batch.recursive || !options->input_count
                    ? ""
                    : " (-r looks in the folders below)");
    for (size_t i = 0; i < list->count; i++)
        if (!shard_has(options->batch.shard, &list->jobs[i]))
            list->jobs[i].state = JOB_PASSED_OVER;
    if (options->batch.update && writes_files(options))
        plan->up_to_date = update_pass_over_finished(list, options);
    job_list_compact(list);
    return true;
}

/* Done first, so that a folder that cannot be made is one error and not one for each file. */
static bool make_output_folder(const struct plan *plan, const struct options *options)
{
    if (!writes_files(options) || !plan->to_do.count)
        return true;
    const char *folder = plan->naming.folder;
    const int cause =
        options->batch.dry_run ? path_check_parents(folder) : path_make_parents(folder);
    if (cause)
        message(SC_LOG_ERROR, options->destination, "cannot create the folder: %s",
                strerror(cause));
    return !cause;
}

static const char *output_folder(const struct plan *plan, const struct options *options)
{
    if (!options->destination || !writes_files(options))
        return "";
    return *plan->naming.folder ? plan->naming.folder : ".";
}

bool plan_make(struct plan *plan, const struct options *options)
{
    *plan = (struct plan){0};
    if (!check_operands(&plan->naming, options))
        return false;
    const bool gathered = inputs_gather(&plan->to_do, options, output_folder(plan, options),
                                        plan->naming.fields != 0);
    crew_init(&plan->crew, options->params.threads, plan->to_do.count);
    if (gathered && choose_jobs(plan, options) && make_output_folder(plan, options))
        return true;
    plan_free(plan);
    return false;
}

void plan_free(struct plan *plan)
{
    budget_destroy(&plan->crew.budget);
    job_list_free(&plan->to_do);
}
