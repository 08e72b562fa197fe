/* What the library does when the device fails, lies or is short of memory. Runs on the emulation.
 */
#include <stdio.h>
#include <string.h>

#include "../unit/support.h"
#include "emulated_device.h"

enum { FRAMES = 3, FRAME_INTERVAL_US = 40000 };

/* Frames, how to carve them, and what the CPU makes of them. */
struct job {
    sc_params params;
    sc_picture *frames[FRAMES], *expected[FRAMES];
};

struct outcome {
    int status, warnings, errors;
    char complaint[256];
    const char *backend;
    int count;
    sc_picture *pictures[FRAMES];
};

static struct job make_job(int side, enum sc_backend_id backend, enum sc_look look)
{
    struct job job = {.params = SC_PARAMS(.width = side - 1, .look = look, .threads = 2,
                                          .frames = FRAMES, .backend = SC_BACKEND_CPU)};
    uint64_t seed = 1;
    for (int i = 0; i < FRAMES; i++)
        job.frames[i] = make_picture(&seed, grey_shape(side, side), PATTERN_NOISE);
    carve_clip_or_fail(job.expected, job.frames, FRAMES, FRAME_INTERVAL_US, job.params);
    job.params.backend = backend;
    return job;
}

static void free_job(struct job *job)
{
    free_pictures(job->frames, FRAMES);
    free_pictures(job->expected, FRAMES);
}

static void note_complaint(void *opaque, enum sc_log_level level, const char *message)
{
    struct outcome *outcome = opaque;
    outcome->warnings += level == SC_LOG_WARNING;
    outcome->errors += level == SC_LOG_ERROR;
    if (level != SC_LOG_INFO)
        snprintf(outcome->complaint, sizeof outcome->complaint, "%s", message);
}

static int carve_all(sc_stream *stream, sc_picture *const *frames, struct outcome *outcome)
{
    for (int pushed = 0; outcome->count < FRAMES;) {
        int status = pushed < FRAMES
                         ? sc_stream_push(stream, frames[pushed], pushed * FRAME_INTERVAL_US, NULL)
                         : SC_AGAIN;
        if (status == SC_OK && ++pushed == FRAMES)
            sc_stream_flush(stream);
        if (status == SC_AGAIN) {
            const sc_result *result;
            status = sc_stream_pull(stream, &result);
            if (status == SC_OK)
                outcome->pictures[outcome->count++] = result->picture;
        }
        if (status != SC_OK)
            return status;
    }
    outcome->backend = sc_stream_stats(stream)->backend;
    return SC_OK;
}

/* However it ends, every frame that came out is the CPU's, and nothing is left on the device. */
static struct outcome carve_on(struct cuda_emulation settings, const struct job *job)
{
    *device = settings;
    struct outcome outcome = {0};
    sc_params params = job->params;
    params.log = note_complaint;
    params.opaque = &outcome;
    sc_stream *stream;
    outcome.status = sc_stream_open(&stream, job->frames[0], &params);
    if (outcome.status == SC_OK)
        outcome.status = carve_all(stream, job->frames, &outcome);
    sc_stream_close(stream);

    assert_int_equal(device->live_objects, 0);
    for (int i = 0; i < outcome.count; i++)
        assert_same_picture(outcome.pictures[i], job->expected[i]);
    free_pictures(outcome.pictures, outcome.count);
    return outcome;
}

static bool is_right_response(const struct outcome *outcome, enum sc_backend_id backend)
{
    if (!strstr(outcome->complaint, "injected failure"))
        return false;
    if (backend == SC_BACKEND_AUTO)
        return outcome->status == SC_OK && outcome->warnings == 1 && !outcome->errors;
    return outcome->status == SC_EDEVICE && outcome->errors == 1 && !outcome->warnings;
}

static void fail_each_call(enum sc_backend_id backend, enum sc_look look, bool sticky)
{
    struct job job = make_job(12, backend, look);
    struct outcome outcome;
    for (long call = 1;; call++) {
        outcome = carve_on((struct cuda_emulation){.failing_call = call, .sticky = sticky}, &job);
        if (!device->failed_call)
            break;
        if (!is_right_response(&outcome, backend))
            fail_msg("call %ld (%s): status %d, %d warnings, %d errors: %s", call,
                     device->failed_call, outcome.status, outcome.warnings, outcome.errors,
                     outcome.complaint);
    }
    assert_int_equal(outcome.status, SC_OK);
    assert_string_not_equal(outcome.backend, "cpu");
    assert_true(device->launches >= FRAMES);
    free_job(&job);
}

static void a_named_backend_reports_a_failure_at_any_call(void **state)
{
    (void)state;
    fail_each_call(SC_BACKEND_GPU, SC_LOOK_CLASSIC, false);
    fail_each_call(SC_BACKEND_GPU, SC_LOOK_CLASSIC, true);
    fail_each_call(SC_BACKEND_HET, SC_LOOK_DEFAULT, false);
}

static void auto_survives_a_failure_at_any_call(void **state)
{
    (void)state;
    fail_each_call(SC_BACKEND_AUTO, SC_LOOK_CLASSIC, false);
    fail_each_call(SC_BACKEND_AUTO, SC_LOOK_CLASSIC, true);
}

static void auto_refuses_a_device_that_gives_wrong_answers(void **state)
{
    (void)state;
    struct job job = make_job(12, SC_BACKEND_AUTO, SC_LOOK_CLASSIC);
    struct outcome outcome = carve_on((struct cuda_emulation){.corrupt = true}, &job);
    assert_int_equal(outcome.status, SC_OK);
    assert_string_equal(outcome.backend, "cpu");
    assert_int_equal(outcome.warnings, 1);
    free_job(&job);
}

static void less_memory_means_fewer_frames_in_flight(void **state)
{
    (void)state;
    for (enum sc_backend_id backend = SC_BACKEND_HET; backend <= SC_BACKEND_GPU; backend++) {
        struct job job = make_job(160, backend, SC_LOOK_CLASSIC);
        job.params.frames = 1; /* the hint keeps it to one in flight */
        assert_int_equal(carve_on((struct cuda_emulation){0}, &job).status, SC_OK);
        size_t frame_and_a_half = device->peak_memory_used * 3 / 2;

        job.params.frames = FRAMES;
        for (int unforeseen = 0; unforeseen < 2; unforeseen++) {
            struct cuda_emulation small = {.memory = frame_and_a_half,
                                           .overstates_memory = unforeseen};
            struct outcome outcome = carve_on(small, &job);
            assert_int_equal(outcome.status, SC_OK);
            assert_int_equal(outcome.warnings + outcome.errors, 0);
            assert_string_equal(outcome.backend, sc_backend_name(backend));
        }
        free_job(&job);
    }
}

static void without_room_for_one_frame_only_auto_goes_on(void **state)
{
    (void)state;
    struct cuda_emulation tiny = {.memory = 100};
    struct job job = make_job(12, SC_BACKEND_GPU, SC_LOOK_CLASSIC);
    struct outcome outcome = carve_on(tiny, &job);
    assert_int_equal(outcome.status, SC_EDEVICE);
    assert_non_null(strstr(outcome.complaint, "memory"));

    job.params.backend = SC_BACKEND_AUTO;
    outcome = carve_on(tiny, &job);
    assert_int_equal(outcome.status, SC_OK);
    assert_string_equal(outcome.backend, "cpu");
    free_job(&job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_named_backend_reports_a_failure_at_any_call),
        cmocka_unit_test(auto_survives_a_failure_at_any_call),
        cmocka_unit_test(auto_refuses_a_device_that_gives_wrong_answers),
        cmocka_unit_test(less_memory_means_fewer_frames_in_flight),
        cmocka_unit_test(without_room_for_one_frame_only_auto_goes_on),
    };
    return cmocka_run_group_tests(tests, find_device, NULL);
}
