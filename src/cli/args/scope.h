/* Which of the options that were given can change the outputs of a job. */
#ifndef CLI_ARGS_SCOPE_H
#define CLI_ARGS_SCOPE_H

#include "cli/args/option_table.h"

/* Returns a bit for each enum scope that a job may be in, and so never 0. `format` is that of its
 * results, or NULL for any. They may have several frames if `may_move`. */
unsigned scopes_of(const struct options *options, const struct media_format *format,
                   bool may_be_from_video, bool may_move);

/* "--crf and --preset have no effect on `what`", for the given options that are outside `scopes` or
 * overruled by a map; or else "". */
struct text scope_describe_idle(const struct options *options, unsigned scopes, const char *what);

/* Hashes the options that can change the outputs, whatever their order and spelling. */
uint32_t scope_hash(const struct options *options, unsigned scopes);

#endif
