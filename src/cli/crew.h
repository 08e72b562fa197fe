/* The threads of a batch, as many as the machine allows. */
#ifndef CLI_CREW_H
#define CLI_CREW_H

#include "cli/budget.h"

struct crew {
    struct budget budget;
    int size;
};

/* `threads` is that of -j, or 0. End with budget_destroy(). */
void crew_init(struct crew *crew, int threads, size_t files);

#endif
