#include "cli/args/parse.h"
#include "cli/batch/batch.h"
#include "cli/report/help.h"
#include "cli/report/message.h"

/* The first thread's stack grows on demand, and under `ulimit -v` a failure to grow is a crash. */
static __attribute__((noinline)) void reserve_stack(void)
{
    volatile char room[384 * 1024];
    room[0] = 0;
    (void)room[0];
}

int main(int argc, char **argv)
{
    reserve_stack();
    message_init();
    struct options options;
    struct usage_error error;
    if (!options_parse(&options, argc, argv, &error)) {
        message_fail(NULL, "%s", error.text);
        return STATUS_USAGE;
    }
    if (options.help || options.version) {
        (options.help ? help_print : version_print)();
        return flush_standard_output() ? STATUS_DONE : STATUS_FAILED;
    }
    if (!sc_simd_supported(options.params.simd)) {
        message_fail(NULL, "--simd %s: this CPU lacks it; use --simd auto",
                     sc_simd_name(options.params.simd));
        return STATUS_USAGE;
    }
    if (options.quiet || options.verbose)
        message_set_level(options.quiet ? SC_LOG_ERROR : SC_LOG_INFO);
    /* Scripts parse --stats from standard error, so with it the warning goes into the JSON. */
    if (*options.warning && !options.stats)
        message(SC_LOG_WARNING, NULL, "%s", options.warning);
    return (int)batch_run(&options);
}
