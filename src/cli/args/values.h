/* The values of options, as a user writes them. Numbers are strictly decimal, with no sign, space,
 * exponent or locale. */
#ifndef CLI_ARGS_VALUES_H
#define CLI_ARGS_VALUES_H

#include "cli/args/options.h"

/* Reads a text that is one whole number from `min` to `max`. */
bool number_parse(const char *text, int min, int max, int *out);

/* LENGTH, START+LENGTH or START+, with times such as "90", "2.5", "1:30" or "1:02:03.5". */
bool span_parse(const char *text, struct media_span *out);

/* Stores into a field of struct options, or returns false. A flag's `text` is NULL. The option
 * table says what each accepts. */
typedef bool value_parser(const char *text, void *field);
value_parser parse_flag, parse_name, parse_share, parse_pixel_count, parse_byte_count, parse_shard;
value_parser parse_lengths, parse_aspects, parse_slots, parse_bounds, parse_fill, parse_format;
value_parser parse_rate, parse_time, parse_crop; /* into a struct media_reading */
value_parser parse_protect, parse_remove, parse_importance, parse_focus; /* these add to a list */

/* The words that --fill takes, in turn; NULL past the last. */
const char *paint_name(int index);

#endif
