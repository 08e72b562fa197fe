#ifndef MEDIA_PRINTF_LIKE_H
#define MEDIA_PRINTF_LIKE_H

/* Has the compiler check the arguments that follow a format. */
#define PRINTF_LIKE(format_index)                                                                  \
    __attribute__((format(printf, (format_index), (format_index) + 1)))

#endif
