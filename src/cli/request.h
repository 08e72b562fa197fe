/* What the options ask of one input, once its size is known. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "cli/options.h"

/* It points into itself, so it must not be moved. */
struct request {
    struct media_task task; /* with params.size_count results */
    sc_size sizes[SC_MOST_SIZES];
    struct size named[SC_MOST_SIZES]; /* what {w} and {h} stand for */
    struct media_output results[SC_MOST_SIZES];
};

/* The format of an input's results. `path` is a name whose extension may decide it, or NULL. */
const struct media_format *request_format(const struct options *options, const char *path,
                                          const struct media_info *source);

/* Fills in all but the paths of the results. Reads masks, but decodes and writes nothing else.
 * A failure may leave error->path NULL, which stands for the input. */
bool request_resolve(struct request *request, struct media_input *input,
                     const struct media_format *format, const struct options *options,
                     struct media_error *error);

#endif
