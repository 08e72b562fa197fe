/* What an output lacks of its input, gathered so that there is one warning. */
#ifndef MEDIA_STILL_LOSSES_H
#define MEDIA_STILL_LOSSES_H

#include "media/io/destination.h"

struct losses {
    char unheld[256];  /* what this format has no place for */
    unsigned left_out; /* of enum left_out */
};

/* `loss` completes "FORMAT cannot hold". */
void losses_note(struct losses *losses, const char *loss);

/* A result that would replace its input and lose pictures fails instead. */
void losses_warn(const struct losses *losses, const struct destination *destination);

#endif
