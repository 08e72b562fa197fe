/* Refuses options that are each well formed but make no sense together. */
#ifndef CLI_ARGS_USAGE_H
#define CLI_ARGS_USAGE_H

#include "cli/args/options.h"
#include "core/util/common.h"

struct usage_error {
    char text[512];
};

/* Writes the reason, and returns false. */
bool usage_refuse(struct usage_error *error, const char *format, ...) SC_PRINTF(2);

/* Returns false on wrong usage. */
bool usage_check(const struct options *options, struct usage_error *error);

#endif
