#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

/* From now on, a signal that ends the process leaves no unfinished output behind. */
void signals_install(void);

#endif
