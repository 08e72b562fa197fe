/* How tests steer and watch the emulated device. A test program finds `cuda_emulation` in the
 * module with dlsym(); the command is steered by the environment variables named here. */
#ifndef EMULATION_CONTROLS_H
#define EMULATION_CONTROLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cuda_emulation {
    long failing_call; /* EMULATED_FAILING_CALL: counted from 1; 0 for none */
    bool sticky;       /* EMULATED_STICKY: every later call fails too, and queued work is lost */
    bool no_device;    /* EMULATED_NO_DEVICE */
    int driver;        /* EMULATED_DRIVER: its CUDA version, such as 12040; 0 for the runtime's */
    int arch;          /* EMULATED_ARCH: ten times the compute capability; 0 for the oldest built */
    bool corrupt;      /* EMULATED_CORRUPT: each download has a wrong bit */
    size_t memory;     /* EMULATED_MEMORY: bytes on the device; 0 for plenty */
    bool overstates_memory; /* EMULATED_OVERSTATES_MEMORY: reports plenty, whatever there is */
    uint64_t seed;          /* EMULATED_SEED: of the order of threads, and of junk */
    bool swaps_energy;      /* het's first table of costs is made from the other energy */
    int multiprocessors;    /* EMULATED_MULTIPROCESSORS; 0 for 2 */
    long clock_step;        /* cycles between readings of a kernel's clock, to end time slices */

    long calls; /* written at exit to the file that EMULATED_CALLS_FILE names */
    long launches, allocations, frees;
    size_t bytes_up, bytes_down;
    long live_objects;       /* streams, events and allocations; any left at exit is an abort */
    const char *failed_call; /* the name of the call that was made to fail */
    size_t memory_used, peak_memory_used, pinned_used, peak_pinned_used;
};

extern struct cuda_emulation cuda_emulation;

#endif
