/* For each 8-bit mask, the indices of its set bits, a byte each: the shuffle that selects them. */
#ifndef SC_CPU_SET_BITS_H
#define SC_CPU_SET_BITS_H

#include <stdint.h>

#define BIT(m, i) (((m) >> (i)) & 1u)
#define PUSH(m, i, rest) ((rest) << 8 * BIT(m, i) | (uint64_t)(i)*BIT(m, i))
#define UPPER(m) PUSH(m, 4, PUSH(m, 5, PUSH(m, 6, PUSH(m, 7, (uint64_t)0))))
#define ENTRY(m) PUSH(m, 0, PUSH(m, 1, PUSH(m, 2, PUSH(m, 3, UPPER(m)))))
#define ENTRIES_4(m) ENTRY(m), ENTRY((m) + 1), ENTRY((m) + 2), ENTRY((m) + 3)
#define ENTRIES_16(m) ENTRIES_4(m), ENTRIES_4((m) + 4), ENTRIES_4((m) + 8), ENTRIES_4((m) + 12)
#define ENTRIES_64(m)                                                                              \
    ENTRIES_16(m), ENTRIES_16((m) + 16), ENTRIES_16((m) + 32), ENTRIES_16((m) + 48)
static const uint64_t set_bits[256] = {ENTRIES_64(0), ENTRIES_64(64), ENTRIES_64(128),
                                       ENTRIES_64(192)};

#endif
