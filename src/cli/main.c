#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/batch.h"
#include "cli/help.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/plan.h"
#include "cli/signals.h"
#include "cli/version.h"

enum exit_status { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

static enum exit_status flush_standard_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return STATUS_DONE;
    message(SC_LOG_ERROR, "standard output", "%s", strerror(errno));
    return STATUS_FAILED;
}

static enum exit_status inform(const struct options *options)
{
    if (options->help)
        help_print(stdout);
    else
        version_print(stdout);
    return flush_standard_output();
}

/* Asked once, so that a batch fails in one line and before it has made its folder. */
static bool backend_can_run(enum sc_backend_id backend)
{
    char reason[256];
    if (backend == SC_BACKEND_AUTO || backend == SC_BACKEND_CPU ||
        sc_probe_device(reason, sizeof reason) == SC_OK)
        return true;
    message(SC_LOG_ERROR, NULL, "--backend %s: %s", sc_backend_name(backend), reason);
    return false;
}

static enum exit_status carve_all(const struct options *options)
{
    if (!sc_simd_supported(options->params.simd)) {
        message(SC_LOG_ERROR, NULL, "--simd %s: this CPU lacks it; use --simd auto",
                sc_simd_name(options->params.simd));
        return STATUS_USAGE;
    }
    if (!backend_can_run(options->params.backend))
        return STATUS_FAILED;
    if (options->quiet)
        message_set_level(SC_LOG_ERROR);
    else if (options->verbose)
        message_set_level(SC_LOG_INFO);
    signals_install();

    struct plan plan;
    if (!plan_make(&plan, options))
        return STATUS_FAILED;
    const bool done = batch_run(&plan, options);
    plan_free(&plan);
    return done ? flush_standard_output() : STATUS_FAILED;
}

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
        message(SC_LOG_ERROR, NULL, "%s", error.text);
        return STATUS_USAGE;
    }
    return (int)(options.help || options.version ? inform(&options) : carve_all(&options));
}
