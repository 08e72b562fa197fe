/* Hashes what an option's value means, so that 80% and 80.0%, or 16:9 and 16/9, come out alike.
 * Outputs store these hashes, so a change here makes -u carve every file again. */
#ifndef CLI_ARGS_VALUE_HASH_H
#define CLI_ARGS_VALUE_HASH_H

#include <stdint.h>

/* Returns `hash` with a number added. The order of the numbers counts. */
uint32_t hash_with(uint32_t hash, double number);

/* Each takes the field of struct options that the value_parser of the same name fills. */
typedef uint32_t value_hasher(const void *field);
value_hasher hash_flag, hash_name, hash_byte_count, hash_lengths, hash_aspects, hash_slots;
value_hasher hash_bounds, hash_fill, hash_format, hash_rate, hash_time, hash_crop;
value_hasher hash_regions, hash_focus;

#endif
