/* --version */
#ifndef CLI_VERSION_H
#define CLI_VERSION_H

#include <stdio.h>

/* The first line is for scripts. The rest say what this build can do on this machine, which takes
 * loading every module. */
void version_print(FILE *to);

#endif
