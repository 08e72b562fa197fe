#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "cli/args/options.h"
#include "cli/args/parse.h"
#include "cli/batch/batch.h"
#include "cli/report/help.h"
#include "cli/report/message.h"
#include "media/io/output_file.h"
#include "media/types.h"

/* Dying of the same signal, not exiting, is what tells a shell loop to stop as well. */
static void clean_up_and_die(int number)
{
    output_files_discard_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

/* From now on, a signal that ends the process leaves no unfinished output behind. */
static void install_signal_handlers(void)
{
    /* Crashes too: some codec libraries abort when memory runs out. */
    static const int fatal[] = {SIGINT,  SIGTERM, SIGHUP,  SIGPIPE, SIGQUIT, SIGALRM, SIGXCPU,
                                SIGUSR1, SIGUSR2, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};
    struct sigaction action = {.sa_handler = clean_up_and_die};
    sigfillset(&action.sa_mask);

    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        /* nohup and background jobs start us with some ignored, and mean it. A sanitizer may have
         * handlers. */
        struct sigaction inherited;
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    }
    /* Passing `ulimit -f` then fails the write, and is reported like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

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
    /* Scripts parse --stats from standard error, so there it goes into each line. */
    if (*options->warning && !options->stats)
        message(SC_LOG_WARNING, NULL, "%s", options->warning);
    install_signal_handlers();

    return batch_run(options) ? flush_standard_output() : STATUS_FAILED;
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
