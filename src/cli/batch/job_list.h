/* The inputs of a run, and what planning has learnt of each. */
#ifndef CLI_BATCH_JOB_LIST_H
#define CLI_BATCH_JOB_LIST_H

#include "cli/args/options.h"
#include "cli/batch/file_facts.h"
#include "cli/report/message.h"

enum job_state { JOB_TO_DO, JOB_REFUSED, JOB_PASSED_OVER };

/* A job owns its strings, except `blamed` and `doubtful_output`. */
struct job {
    char *input;
    char *relative; /* its path below the folder IN, which gives {name}, {ext} and its shard */
    struct file_facts file;
    bool is_found;      /* in a folder, rather than named by the user */
    bool may_be_output; /* it lies where outputs go, so an earlier run may have made it */
    /* An input in the place of one of its outputs, with no record of being an earlier result. */
    const char *doubtful_output;

    enum job_state state;
    struct string_list outputs; /* as foreseen; empty if they cannot be */
    const char *blamed;         /* for JOB_REFUSED: the path to name in the error */
    char *refusal; /* why it is refused or passed over; NULL for no memory, or another shard */
};

struct job_list {
    struct job *jobs;
    size_t count, capacity;
};

/* Adds a job with copies of the two names. Returns it, or NULL when out of memory. */
struct job *job_list_add(struct job_list *list, const char *input, const char *relative);
void job_list_free(struct job_list *list);

/* Makes the job fail when its turn comes. The first cause stays. */
void job_refuse(struct job *job, const char *blamed, const char *format, ...) SC_PRINTF(3);

/* `why` is printed with -v. */
void job_pass_over(struct job *job, const char *why);

/* Drops the jobs that were passed over. */
void job_list_compact(struct job_list *list);

/* A file's shard depends only on its relative path. */
bool job_is_in_shard(const struct job *job, struct shard shard);

#endif
