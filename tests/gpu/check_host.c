/* What a program that hosts the library relies on: its own CUDA state, and a prompt stop. */
#include <dlfcn.h>
#include <stdio.h>

#include "check.h"

struct driver {
    int (*start)(unsigned flags);
    int (*create_context)(void **context, unsigned flags, int device);
    int (*current_context)(void **context);
    int (*primary_state)(int device, unsigned *flags, int *is_active);
};

struct host {
    struct driver driver;
    void *context;
    bool lost_context;
};

static bool has_own_context(const struct host *host)
{
    void *current;
    return !host->driver.current_context(&current) && current == host->context;
}

static int check_in_callback(void *opaque, int permille)
{
    (void)permille;
    struct host *host = opaque;
    host->lost_context |= !has_own_context(host);
    return 0;
}

static int carve_noise(int width, int height, sc_params params)
{
    uint64_t seed = 1;
    sc_picture *photo = make_picture(&seed, grey_shape(width, height), PATTERN_NOISE), *result;
    params.width = width / 2;
    params.look = SC_LOOK_CLASSIC;
    params.threads = 1;
    int status = sc_carve(&result, photo, &params);
    sc_picture_free(result);
    sc_picture_free(photo);
    return status;
}

bool host_keeps_its_context(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        puts("the host's context: SKIPPED, since there is no real driver");
        return true;
    }
    struct host host = {{dlsym(library, "cuInit"), dlsym(library, "cuCtxCreate_v2"),
                         dlsym(library, "cuCtxGetCurrent"),
                         dlsym(library, "cuDevicePrimaryCtxGetState")},
                        .context = NULL};
    unsigned flags_before, flags_after;
    int is_active;
    bool is_kept = !host.driver.start(0) && !host.driver.create_context(&host.context, 0, 0) &&
                   !host.driver.primary_state(0, &flags_before, &is_active);
    for (enum sc_backend_id id = SC_BACKEND_HET; id <= SC_BACKEND_GPU && is_kept; id++)
        is_kept = !carve_noise(200, 100,
                               SC_PARAMS(.backend = id, .log = print_log, .opaque = &host,
                                         .progress = check_in_callback)) &&
                  has_own_context(&host) && !host.lost_context;
    is_kept = is_kept && !host.driver.primary_state(0, &flags_after, &is_active) &&
              flags_after == flags_before;
    printf("the host's context and the device's flags: %s\n", is_kept ? "kept" : "FAILED");
    return is_kept;
}

static int cancel_in_mid_search(void *opaque, int permille)
{
    *(int64_t *)opaque = sc_clock_ns();
    return permille > 0 && permille < 500;
}

bool long_search_can_be_cancelled(void)
{
    int64_t asked_ns = 0;
    int status = carve_noise(7680, 4320,
                             SC_PARAMS(.backend = SC_BACKEND_GPU, .opaque = &asked_ns,
                                       .progress = cancel_in_mid_search));
    if (status == SC_ECANCELLED)
        printf("an 8K search was cancelled, and all was freed in %.0f ms\n",
               seconds_since(asked_ns) * 1000);
    else
        printf("FAILED: an 8K search was not cancelled: %s\n", sc_strerror(status));
    return status == SC_ECANCELLED;
}
