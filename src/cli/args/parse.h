/* From the command line to struct options. Parsing opens no file and prints nothing. */
#ifndef CLI_ARGS_PARSE_H
#define CLI_ARGS_PARSE_H

#include "cli/args/usage.h"

/* Returns false on wrong usage. Gathers the operands in argv, after the program's name. */
bool options_parse(struct options *options, int argc, char **argv, struct usage_error *error);

#endif
