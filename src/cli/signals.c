#include "cli/signals.h"

#include <signal.h>
#include <stddef.h>

#include "media/media.h"

/* Dying of the same signal, not exiting, is what tells a shell loop to stop as well. */
static void clean_up_and_die(int number)
{
    media_discard_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

void signals_install(void)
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
