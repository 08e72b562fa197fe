/* Times a stream that is kept full, with no codec round it.
 *
 * A backend with many frames in flight delivers them in bursts. So time is taken over whole
 * rounds, each of as many frames as the stream holds, and the first round is left out: it pays
 * for starting the device and for every allocation. */
#include <stdio.h>

#include "check.h"

/* Under `auto`, the warm-up lasts this many times the trial, to let it start a GPU and judge it. */
#define AUTO_WARM_UP 2.5
#define FRAMES_HINT 1000000

struct run {
    const struct trial *trial;
    sc_stream *stream;
    int64_t pushed, held;
};

static bool fill_and_pull(struct run *run)
{
    while (sc_stream_push(run->stream, footage_frame(run->trial->footage, run->pushed),
                          run->pushed * FRAME_INTERVAL_US, NULL) == SC_OK)
        run->pushed++;
    run->held = run->pushed - sc_stream_stats(run->stream)->frames;
    const sc_result *result;
    if (sc_stream_pull(run->stream, &result) != SC_OK)
        return false;
    sc_picture_free(result->picture);
    return true;
}

static bool pull_rounds(struct run *run, double least_seconds)
{
    const int64_t start = sc_clock_ns();
    do {
        for (int64_t left = run->held; left > 0; left--)
            if (!fill_and_pull(run))
                return false;
    } while (seconds_since(start) < least_seconds);
    return true;
}

void print_stream_settings(void)
{
    puts(
        "Frames in memory, narrowed by a third, copies included. Start is the wait for the first.\n"
        "Stages are in ms a frame, summed over the frames in flight.");
    print_usage_heading();
    printf(" %7s %7s %7s %7s %7s %8s\n", "start s", "analyse", "search", "apply", "upload",
           "download");
}

static void print_stages(const sc_stats *from, const sc_stats *to)
{
    const double ms_a_frame = 1e-6 / (double)(to->frames - from->frames);
    printf(" %7.2f %7.2f %7.2f %7.2f %8.2f\n",
           (double)(to->analyse_ns - from->analyse_ns) * ms_a_frame,
           (double)(to->search_ns - from->search_ns) * ms_a_frame,
           (double)(to->apply_ns - from->apply_ns) * ms_a_frame,
           (double)(to->upload_ns - from->upload_ns) * ms_a_frame,
           (double)(to->download_ns - from->download_ns) * ms_a_frame);
}

static bool time_stream(struct run *run)
{
    const struct trial *trial = run->trial;
    const sc_picture *shape = footage_frame(trial->footage, 0);
    sc_params params =
        SC_PARAMS(.width = shape->width / 3 * 2, .look = trial->look, .backend = trial->backend,
                  .frames = FRAMES_HINT, .log = print_log, .misfit = ignore_misfit);
    struct meter meter;
    meter_open(&meter);
    int64_t start = sc_clock_ns();
    if (sc_stream_open(&run->stream, shape, &params) != SC_OK || !fill_and_pull(run))
        return false;
    double start_seconds = seconds_since(start);
    if (!pull_rounds(run, trial->backend == SC_BACKEND_AUTO ? AUTO_WARM_UP * trial->seconds : 0))
        return false;

    const sc_stats *stats = sc_stream_stats(run->stream), before = *stats;
    meter_lap(&meter);
    if (!pull_rounds(run, trial->seconds))
        return false;
    print_usage(stats->backend, meter_lap(&meter), (double)(stats->frames - before.frames));
    printf(" %7.2f", start_seconds);
    print_stages(&before, stats);
    return true;
}

bool measure_stream(const struct trial *trial)
{
    print_trial(trial);
    struct run run = {.trial = trial};
    bool measured = time_stream(&run);
    sc_stream_close(run.stream);
    return measured;
}
