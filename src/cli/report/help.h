#ifndef CLI_REPORT_HELP_H
#define CLI_REPORT_HELP_H

void help_print(void);

/* The first line is for scripts. The rest say what this build can do on this machine, which takes
 * loading every module. */
void version_print(void);

#endif
