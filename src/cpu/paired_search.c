#include "cpu/paired_search.h"

#include <sched.h>
#include <time.h>

/* Shorter stretches spend more on handing over, and longer ones leave the cache. */
#define STRETCH_BANDS 12
/* Columns to either side of a seam that a trace, and an update, will most likely read. */
#define TRACE_REACH 96
#define UPDATE_REACH 128
/* A turn takes a few microseconds, so after this many looks the other thread is not running. */
#define PATIENT_LOOKS 1024
/* Less waiting than this may be chance. */
#define TOLERATED_STALL_NS (2 * SC_NS_PER_MS)
/* A wait can be long, as for a progress callback that blocks, and must not keep a core busy. */
#define AWAKE_NS (2 * SC_NS_PER_MS)
#define LONGEST_NAP_NS SC_NS_PER_MS

void sc_pair_init(struct sc_pair *pair, struct sc_search *search)
{
    *pair = (struct sc_pair){
        .search = search,
        .stretches = sc_div_up(search->band_count, STRETCH_BANDS),
    };
    if (pair->stretches < 2)
        sc_pair_dismiss(pair);
}

static void spare_the_core(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* A nap is a small part of the wait so far, so that oversleeping does not look like a stall. */
static void give_way(int64_t waited_ns)
{
    int64_t nap_ns = waited_ns / 8 < LONGEST_NAP_NS ? waited_ns / 8 : LONGEST_NAP_NS;
    if (waited_ns < AWAKE_NS)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = (long)nap_ns}, NULL);
}

/* Returns the nanoseconds that it waited beyond what is usual. */
static int64_t wait_for(_Atomic int64_t *counter, int64_t value)
{
    for (int look = 0; look < PATIENT_LOOKS; look++, spare_the_core())
        if (atomic_load_explicit(counter, memory_order_acquire) >= value)
            return 0;
    int64_t start = sc_clock_ns();
    while (atomic_load_explicit(counter, memory_order_acquire) < value)
        give_way(sc_clock_ns() - start);
    return sc_clock_ns() - start;
}

static void announce(_Atomic int64_t *counter, int64_t value)
{
    atomic_store_explicit(counter, value, memory_order_release);
}

static struct sc_span bands_of(const struct sc_pair *pair, int stretch)
{
    int count = pair->search->band_count;
    return (struct sc_span){sc_part_start(stretch, pair->stretches, count),
                            sc_part_start(stretch + 1, pair->stretches, count)};
}

/* A seam takes two turns for each stretch: from the last up to the first, and down again. The
 * leader has the last stretch, so that it both begins and ends. */
static int64_t trace_own(struct sc_pair *pair, int last_own, int64_t first_turn)
{
    struct sc_search *search = pair->search;
    int64_t stalled = 0;
    for (int stretch = last_own; stretch >= 0; stretch -= 2) {
        int64_t turn = first_turn + pair->stretches - 1 - stretch;
        stalled += wait_for(&pair->turn, turn);
        int x = pair->column;
        if (x != SC_NO_COLUMN)
            pair->column = x = sc_search_trace(search, pair->seam, bands_of(pair, stretch), x);
        if (!stretch && x != SC_NO_COLUMN)
            search->width--;
        announce(&pair->turn, turn + 1);
        if (stretch < 2 || x == SC_NO_COLUMN)
            continue;
        struct sc_span next = bands_of(pair, stretch - 2);
        for (int b = next.end - 1; b >= next.first; b--)
            sc_search_prefetch(search, b, (struct sc_span){x - TRACE_REACH, x + TRACE_REACH + 1});
    }
    return stalled;
}

static void prefetch_unmoved_side(const struct sc_search *search, int band, int x)
{
    int first = x < search->width / 2 ? x + SC_ALIGN : x - UPDATE_REACH;
    sc_search_prefetch(search, band, (struct sc_span){first, first + UPDATE_REACH - SC_ALIGN + 1});
}

static int64_t remove_own(struct sc_pair *pair, int last_own, int64_t first_turn)
{
    struct sc_search *search = pair->search;
    int64_t stalled = wait_for(&pair->turn, first_turn);
    const struct sc_piece *seam = pair->seam;
    /* The turns of a failed trace are still taken, so that both threads learn of it. */
    const bool is_traced = pair->column != SC_NO_COLUMN;
    const bool looks_down = search->variant & SC_SEARCH_GRADIENT;
    for (int stretch = last_own % 2; stretch <= last_own; stretch += 2) {
        int64_t turn = first_turn + stretch;
        struct sc_span bands = is_traced ? bands_of(pair, stretch) : (struct sc_span){0};
        for (int b = bands.first; b < bands.end; b++) {
            prefetch_unmoved_side(search, b, seam[b].column);
            sc_search_close_gap(search, b, seam[b]);
            if (looks_down && stretch && b == bands.first)
                announce(&pair->closed, turn);
        }
        stalled += wait_for(&pair->turn, turn);
        struct sc_span changed = pair->changed;
        for (int b = bands.first; b < bands.end; b++) {
            if (looks_down && b + 1 == bands.end && stretch + 1 < pair->stretches)
                stalled += wait_for(&pair->closed, turn + 1);
            sc_search_update(search, seam, b, &changed);
        }
        pair->changed = changed;
        announce(&pair->turn, turn + 1);
    }
    return stalled;
}

static int64_t take_own_turns(struct sc_pair *pair, int last_own, int64_t first_turn)
{
    int64_t stalled = trace_own(pair, last_own, first_turn);
    return stalled + remove_own(pair, last_own, first_turn + pair->stretches);
}

bool sc_pair_take_seam(struct sc_pair *pair, struct sc_piece *seam)
{
    if (pair->is_dismissed || pair->search->stale || !pair->has_follower)
        return sc_search_take_seam(pair->search, seam);
    if (!pair->paired_at_ns)
        pair->paired_at_ns = sc_clock_ns();
    pair->seam = seam;
    pair->column = 0;
    int64_t stalled = take_own_turns(pair, pair->stretches - 1, pair->first_turn);
    pair->first_turn += 2 * pair->stretches;
    bool is_traced = pair->column != SC_NO_COLUMN;
    /* On a busy machine, two threads that wait for each other are slower than one. */
    if (stalled && (pair->stalled_ns += stalled) >
                       TOLERATED_STALL_NS + (sc_clock_ns() - pair->paired_at_ns) / 4)
        sc_pair_dismiss(pair);
    return is_traced || sc_search_take_seam(pair->search, seam);
}

void sc_pair_follow(struct sc_pair *pair)
{
    pair->has_follower = true;
    for (int64_t first_turn = 0;; first_turn += 2 * pair->stretches) {
        wait_for(&pair->turn, first_turn + 1);
        if (!pair->seam)
            return;
        take_own_turns(pair, pair->stretches - 2, first_turn);
    }
}

void sc_pair_dismiss(struct sc_pair *pair)
{
    if (pair->is_dismissed)
        return;
    pair->is_dismissed = true;
    pair->seam = NULL;
    announce(&pair->turn, pair->first_turn + 1);
}
