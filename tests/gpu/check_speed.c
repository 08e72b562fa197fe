/* Times a stream that is kept full.
 *
 * A backend with many frames in flight delivers them in bursts. So time is taken over whole
 * rounds, each of as many frames as the stream holds, and the first round is left out: it pays
 * for starting the device and for every allocation. */
#include <math.h>
#include <stdio.h>

#include "check.h"

/* A round is cut short after this many times the trial's length. */
#define PATIENCE 3

struct run {
    const struct trial *trial;
    sc_stream *stream;
    struct energy_meter meter;
    int64_t pushed;
};

struct reading {
    int64_t time_ns;
    double joules;
    sc_stats stats;
};

static struct reading take_reading(const struct run *run)
{
    return (struct reading){sc_clock_ns(), energy_meter_joules(&run->meter),
                            *sc_stream_stats(run->stream)};
}

static bool fill_and_pull(struct run *run)
{
    while (sc_stream_push(run->stream, footage_frame(run->trial->footage, run->pushed),
                          run->pushed * FRAME_INTERVAL_US, NULL) == SC_OK)
        run->pushed++;
    const sc_result *result;
    if (sc_stream_pull(run->stream, &result) != SC_OK)
        return false;
    sc_picture_free(result->picture);
    return true;
}

/* Returns how many frames it pulled, or -1. */
static int64_t pull_rounds(struct run *run, int64_t round, double least_seconds)
{
    int64_t start = sc_clock_ns(), frames = 0;
    do {
        if (!fill_and_pull(run))
            return -1;
        frames++;
    } while (seconds_since(start) <
             (frames % round ? PATIENCE * run->trial->seconds : least_seconds));
    return frames;
}

void print_speed_settings(void)
{
    printf(
        "Frames narrowed by a third on %d CPUs, copies included. Start is the wait for the first.\n"
        "Stages are in ms a frame, summed over the frames in flight. Joules are the GPU's alone.\n"
        "A rate with ~ was taken over part of a round of frames in flight, and is rough.\n\n",
        sc_cpu_count());
    printf("%-6s %-7s %-7s %9s %7s %8s %8s %8s %8s %8s %8s %7s\n", "size", "look", "backend",
           "frames/s", "start s", "analyse", "search", "apply", "upload", "kernels", "download",
           "J/frame");
}

static void print_figures(const struct reading *first, const struct reading *last,
                          double start_seconds, bool is_rough)
{
    const sc_stats *from = &first->stats, *to = &last->stats;
    const double frames = (double)(to->frames - from->frames);
    const int64_t stage_ns[] = {
        to->analyse_ns - from->analyse_ns, to->search_ns - from->search_ns,
        to->apply_ns - from->apply_ns,     to->upload_ns - from->upload_ns,
        to->kernel_ns - from->kernel_ns,   to->download_ns - from->download_ns};
    printf("%8.1f%c %7.2f", frames * NS_PER_SECOND / (double)(last->time_ns - first->time_ns),
           is_rough ? '~' : ' ', start_seconds);
    for (size_t i = 0; i < sizeof stage_ns / sizeof *stage_ns; i++)
        printf(" %8.2f", (double)stage_ns[i] / 1e6 / frames);
    double joules = last->joules - first->joules;
    if (isnan(joules))
        printf(" %7s\n", "-");
    else
        printf(" %7.3f\n", joules / frames);
    fflush(stdout);
}

static bool time_stream(struct run *run)
{
    const struct trial *trial = run->trial;
    const sc_picture *shape = footage_frame(trial->footage, 0);
    sc_params params =
        SC_PARAMS(.width = shape->width / 3 * 2, .look = trial->look, .backend = trial->backend,
                  .log = print_log, .misfit = ignore_misfit);
    int64_t start = sc_clock_ns();
    if (sc_stream_open(&run->stream, shape, &params) != SC_OK || !fill_and_pull(run))
        return false;
    double start_seconds = seconds_since(start);
    int64_t round = run->pushed;
    if (round < 1 || pull_rounds(run, round, 0) < 0)
        return false;

    struct reading first = take_reading(run);
    int64_t frames = pull_rounds(run, round, trial->seconds);
    if (frames < 0)
        return false;
    struct reading last = take_reading(run);
    print_figures(&first, &last, start_seconds, frames % round != 0);
    return true;
}

bool measure_speed(const struct trial *trial)
{
    printf("%-6s %-7s %-7s ", trial->size_name,
           trial->look == SC_LOOK_CLASSIC ? "classic" : "default", sc_backend_name(trial->backend));
    fflush(stdout);
    struct run run = {.trial = trial};
    if (trial->backend != SC_BACKEND_CPU)
        energy_meter_open(&run.meter);
    bool measured = time_stream(&run);
    sc_stream_close(run.stream);
    energy_meter_close(&run.meter);
    return measured;
}
