#include "cli/report/progress.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/report/message.h"
#include "platform/platform.h"

/* The bar waits this long to appear, so that quick jobs show none. */
#define FIRST_DRAW_NS (400 * SC_NS_PER_MS)
#define REDRAW_NS (100 * SC_NS_PER_MS)

static const char full_bar[] = "########################";
static const char empty_bar[] = "------------------------";
enum { BAR_CELLS = sizeof full_bar - 1, MAX_ESTIMATE_SECONDS = 1000 * 3600 };

static struct {
    bool visible;
    size_t files;
    int64_t start_ns;

    pthread_mutex_t lock; /* guards the rest */
    int64_t next_draw_ns, frames_done;
    size_t files_done;
    double work_done; /* in files, counting parts of those under way */
} bar = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void draw(int64_t now_ns)
{
    const double seconds = (double)(now_ns - bar.start_ns) / SC_NS_PER_SECOND;
    const double fraction = fmin(bar.work_done / (double)bar.files, 1);
    const int filled = (int)(fraction * BAR_CELLS);
    struct text line = {""};
    if (fraction > 0)
        text_add(&line, "[%.*s%s] %3d%%", filled, full_bar, empty_bar + filled,
                 (int)(fraction * 100));
    else
        text_add(&line, "frame %" PRId64, bar.frames_done);
    if (bar.files > 1)
        text_add(&line, "  %zu/%zu files", bar.files_done, bar.files);
    if (bar.frames_done > 1)
        text_add(&line, "  %.1f fps", (double)bar.frames_done / seconds);
    if (fraction > 0) {
        const int left = (int)ceil(fmin(seconds * (1 - fraction) / fraction, MAX_ESTIMATE_SECONDS));
        if (left >= 3600)
            text_add(&line, "  %d:%02d:%02d left", left / 3600, left / 60 % 60, left % 60);
        else
            text_add(&line, "  %d:%02d left", left / 60, left % 60);
    }

    /* A line that wraps could not be erased. */
    struct winsize window;
    if (ioctl(fileno(message_stream()), TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
        window.ws_col <= sizeof line.chars)
        line.chars[window.ws_col - 1] = '\0';
    message_show_status(line.chars);
}

void progress_start(size_t files)
{
    const char *terminal = getenv("TERM");
    bar.visible = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    bar.files = files;
    bar.start_ns = sc_clock_ns();
    bar.next_draw_ns = bar.start_ns + FIRST_DRAW_NS;
}

void progress_resume(size_t files_done)
{
    bar.files_done = files_done;
    bar.work_done = (double)files_done;
    progress_erase();
}

void progress_update(struct progress_share *share, int64_t frames, double fraction, bool is_last)
{
    if (!bar.visible)
        return;
    fraction = fmin(fmax(fraction, 0), 1);
    pthread_mutex_lock(&bar.lock);
    bar.files_done += is_last;
    bar.frames_done += frames - share->frames;
    bar.work_done += fraction - share->fraction;
    *share = (struct progress_share){fraction, frames};

    const int64_t now_ns = sc_clock_ns();
    if (now_ns >= bar.next_draw_ns && bar.files_done < bar.files) {
        bar.next_draw_ns = now_ns + REDRAW_NS;
        draw(now_ns);
    }
    pthread_mutex_unlock(&bar.lock);
}

void progress_erase(void)
{
    if (bar.visible && sc_clock_ns() >= bar.start_ns + FIRST_DRAW_NS)
        message_show_status("");
}
