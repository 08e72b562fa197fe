/* What the results of an input are called. Touches no file. */
#ifndef CLI_BATCH_NAMING_H
#define CLI_BATCH_NAMING_H

#include <limits.h>

#include "cli/batch/job_list.h"

struct naming {
    const struct options *options;
    char pattern[PATH_MAX]; /* DEST as a template; empty for IN OUT */
    bool has_sizes;         /* it has {w} or {h} */
    unsigned fields;        /* those of DEST itself */
    char folder[PATH_MAX];  /* where all outputs go: empty, or with a final slash */
};

/* Returns false if DEST is too long. */
bool naming_init(struct naming *naming, const struct options *options);

/* Whether the names depend on more than the input's path. */
bool naming_needs_header(const struct naming *naming, const struct job *job);

/* The format to write when neither --format nor an extension names one. */
const struct media_format *naming_default_format(const struct options *options,
                                                 const struct media_info *source);

/* The format that the results are written in. */
const struct media_format *naming_format(const struct naming *naming, const struct job *job,
                                         const struct media_info *source);

/* Appends the name of the result of this size. `source` is NULL if no header is needed, or none can
 * be had. Returns NULL, or else the cause of a failure. */
const char *naming_add(struct string_list *outputs, const struct naming *naming,
                       const struct job *job, const struct media_info *source, struct size size);

#endif
