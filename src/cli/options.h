/* The command line. Parsing touches no file and prints nothing. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>

#include "cli/size.h"
#include "media/media.h"
#include "seamcarve.h"

/* Strings point into argv. */
struct options {
    struct size_request size;
    sc_params params; /* without a size; `threads` is for all files together */
    struct media_reading reading;
    struct media_output output; /* `path` and, unless --format was given, `format` are NULL */
    const char *folder;         /* -o; NULL for IN OUT, where `output_path` is set instead */
    const char *output_path;
    const char *view_paths[MEDIA_PRODUCT_COUNT]; /* NULL where there is no such view */
    char **inputs;
    int input_count;
    bool quiet, verbose, stats, help, version;
};

struct usage_error {
    char text[512];
};

/* Returns false on wrong usage. Moves the operands to the front of argv. */
bool options_parse(struct options *options, int argc, char **argv, struct usage_error *error);

#endif
