/* When `auto` starts a GPU, keeps it and lets it go, on a made-up clock. */
#include "core/backend/pace.h"
#include "platform/platform.h"
#include "support.h"

enum { IN_FLIGHT = 100, UNKNOWN = -1 };

struct job {
    struct sc_pace pace;
    int64_t now_ns;
    int left;
    int other_percent; /* of the processor time, which is not carving */
};

/* Returns the stage after so many frames of one pixel. */
static enum sc_pace_stage run(struct job *job, int frames, int a_second)
{
    while (frames--) {
        job->now_ns += SC_NS_PER_SECOND / a_second;
        job->left -= job->left > 0;
        int64_t carving_ns = SC_NS_PER_SECOND / a_second * (100 - job->other_percent) / 100;
        sc_pace_count(&job->pace, (struct sc_pace_frame){job->now_ns, 1, job->left, IN_FLIGHT,
                                                         job->now_ns, carving_ns});
    }
    return job->pace.stage;
}

static void only_a_job_with_seconds_to_go_starts_it(void **state)
{
    (void)state;
    assert_int_equal(run(&(struct job){.left = 300}, 300, 100), SC_PACE_CPU);
    assert_int_equal(run(&(struct job){.left = 30000}, 30000, 10000), SC_PACE_CPU);
    assert_int_equal(run(&(struct job){.left = 500}, 30, 100), SC_PACE_STARTING);
    struct job endless = {.left = UNKNOWN};
    assert_int_equal(run(&endless, 290, 100), SC_PACE_CPU);
    assert_int_equal(run(&endless, 20, 100), SC_PACE_STARTING);
}

static void only_a_job_that_is_a_fifth_carving_starts_it(void **state)
{
    (void)state;
    struct job encoding = {.left = 100000, .other_percent = 81};
    assert_int_equal(run(&encoding, 5000, 100), SC_PACE_CPU);
    assert_true(encoding.pace.is_mostly_other_work);
    assert_int_equal(run(&(struct job){.left = 100000, .other_percent = 79}, 30, 100),
                     SC_PACE_STARTING);
}

/* At 100 frames a second on the CPU. */
static struct job with_a_gpu_of(int latency_ms)
{
    struct job job = {.left = 100000};
    assert_int_equal(run(&job, 100, 100), SC_PACE_STARTING);
    assert_false(sc_pace_uses_gpu(&job.pace));
    job.pace.stage = SC_PACE_READY;
    job.pace.latency_ns = latency_ms * SC_NS_PER_MS;
    run(&job, 1, 100);
    return job;
}

static void a_gpu_that_would_hold_up_the_cpu_gets_no_frame(void **state)
{
    (void)state;
    assert_int_equal(with_a_gpu_of(800).pace.stage, SC_PACE_LET_GO);
    assert_int_equal(with_a_gpu_of(500).pace.stage, SC_PACE_FILLING);
}

static void it_is_kept_only_if_the_job_goes_faster(void **state)
{
    (void)state;
    const int rates[] = {50, 101, 110, 1000};
    for (int i = 0; i < 4; i++) {
        struct job job = with_a_gpu_of(200);
        /* The first frames pay for its buffers, which is not held against it. */
        assert_int_equal(run(&job, IN_FLIGHT, 20), SC_PACE_TRYING);
        assert_int_equal(run(&job, 2 * rates[i], rates[i]), i < 2 ? SC_PACE_LET_GO : SC_PACE_KEPT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_job_with_seconds_to_go_starts_it),
        cmocka_unit_test(only_a_job_that_is_a_fifth_carving_starts_it),
        cmocka_unit_test(a_gpu_that_would_hold_up_the_cpu_gets_no_frame),
        cmocka_unit_test(it_is_kept_only_if_the_job_goes_faster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
