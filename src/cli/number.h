/* Strict decimal numbers: no sign, space, exponent or locale. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Fixed-point values count millionths. */
#define NUMBER_ONE INT64_C(1000000)

/* Each reads a number of at most `max` from the start of `text` and returns what follows it, or
 * NULL if there is none. Decimals past the sixth are dropped, and ".5" is "0.5". */
const char *number_scan_whole(const char *text, int max, int *out);
const char *number_scan_fixed(const char *text, int max, int64_t *millionths);

/* Reads a text that is one whole number from `min` to `max`. */
bool number_parse(const char *text, int min, int max, int *out);

/* "2000000", "50M" or "1.5G"; at least 1. */
bool number_parse_count(const char *text, int64_t *out);

/* Like the scans above, for a time: "90", "2.5", "1:30" or "1:02:03.5". */
const char *number_scan_time(const char *text, int64_t *microseconds);

#endif
