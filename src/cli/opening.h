/* Brings an input to the point where it can be carved: opened, admitted by the budget, its request
 * resolved and its results named. Planning does this too, to learn the names. */
#ifndef CLI_OPENING_H
#define CLI_OPENING_H

#include "cli/budget.h"
#include "cli/naming.h"
#include "cli/request.h"

/* What the jobs of a run share. */
struct job_setting {
    const struct options *options;
    const struct naming *naming;
    struct budget *budget;
    size_t files_to_do;
};

/* It points into itself, so it must not be moved. */
struct opening {
    struct media_input *input; /* NULL if its header could not be read */
    struct request request;    /* complete, with paths and threads */
    struct path_list outputs;
    struct budget *budget; /* NULL until there is a grant */
    struct grant grant;
    int64_t waited_ns;
};

/* May wait for other files to finish. opening_end() is due after a failure too, and
 * error->path is valid until then. */
bool opening_begin(struct opening *opening, const struct job *job,
                   const struct job_setting *setting, const struct media_listener *listener,
                   struct media_error *error);
void opening_end(struct opening *opening);

#endif
