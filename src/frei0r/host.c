#undef _POSIX_C_SOURCE /* it hides dladdr() on the BSDs */
#define _GNU_SOURCE
#include "frei0r/host.h"

#include <dlfcn.h>
#include <string.h>

/* The upper half of avfilter_version(), which holds its major and minor numbers. */
#define FFMPEG_5_1 (8 << 8 | 44)
#define FFMPEG_7_0 (10 << 8 | 1)
#define FFMPEG_ROW_PIXELS 16

/* An unknown host whose time steps by 4 or more is taken to count milliseconds, not seconds. */
#define SHORTEST_MILLISECONDS 4
/* A step may change by this factor and not be a seek, since hosts drop frames and rates vary. */
#define MOST_CHANGE 4

/* FFmpeg 5 loses the time of a frame that it has to copy, and gives its mark for "none" instead. */
#define NO_TIME (-1e12)
#define USUAL_STEP_US 40000

/* Asks the caller's own library, since an editor may have loaded FFmpeg for other work. */
static unsigned ffmpeg_version_at(const void *caller)
{
    Dl_info code, found;
    void *library = dladdr(caller, &code) ? dlopen(code.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return 0;
    void *symbol = dlsym(library, "avfilter_version");
    unsigned (*version)(void) = NULL;
    if (symbol && dladdr(symbol, &found) && found.dli_fbase == code.dli_fbase)
        memcpy((void *)&version, (void *)&symbol, sizeof version);
    dlclose(library);
    return version ? version() >> 8 : 0;
}

/* frei0r has no way to give a stride, yet FFmpeg 5.1 pads its rows. Other releases before 7.0 pad
 * them or not according to their patch level, and a wrong guess would write past the frame. */
struct host host_at(const void *caller, int width)
{
    const unsigned version = ffmpeg_version_at(caller);
    const int padding = -width & (FFMPEG_ROW_PIXELS - 1);
    return (struct host){.is_ffmpeg = version != 0,
                         .may_pad_rows = padding && version != FFMPEG_5_1 && version < FFMPEG_7_0,
                         .row_pixels = version == FFMPEG_5_1 ? width + padding : width};
}

static bool are_alike(double a, double b)
{
    return a < MOST_CHANGE * b && b < MOST_CHANGE * a;
}

bool host_counts_milliseconds(const struct host *host)
{
    return host->is_ffmpeg || host->usual_step >= SHORTEST_MILLISECONDS || host->time < NO_TIME;
}

int64_t host_tick(struct host *host, double time)
{
    const double step = host->has_ticked ? time - host->time : 0;
    /* The first step may have been a seek, so two that agree overrule it. */
    const bool follows = are_alike(step, host->usual_step);
    if (!follows && step > 0 && time > NO_TIME &&
        (!host->usual_step || are_alike(step, host->step)))
        host->usual_step = step;
    host->has_ticked = true;
    host->time = time;
    host->step = step;
    if (time < NO_TIME)
        return USUAL_STEP_US;
    if (!are_alike(step, host->usual_step))
        return 0;
    return (int64_t)(step * (host_counts_milliseconds(host) ? 1e3 : 1e6) + 0.5);
}
