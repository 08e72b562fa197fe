/* The command's reading of the machine's limits, on a fake /proc and /sys, and how it shares them.
 */
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/batch/budget.h"
#include "fake_tree.h"
#include "platform/machine_limits.h"
#include "support.h"

#define GIB (INT64_C(1) << 30)

static void nothing_to_read_is_no_limit(void **state)
{
    (void)state;
    assert_int_equal(sc_cpu_quota(fake_root), INT64_MAX);
    assert_int_equal(sc_available_memory(fake_root), INT64_MAX);
    fake_tree_put("proc/meminfo", "MemTotal: 900 kB\nMemFree: 100 kB\nMemAvailable:     500 kB\n");
    fake_tree_put("proc/self/cgroup", "nonsense\n0::/\n");
    assert_int_equal(sc_available_memory(fake_root), 500 * 1024);
}

static void the_tightest_ancestor_counts_in_version_2(void **state)
{
    (void)state;
    fake_tree_put("proc/self/cgroup", "0::/job/step\n");
    fake_tree_put("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    fake_tree_put("sys/fs/cgroup/job/step/memory.max", "max\n");
    assert_int_equal(sc_cpu_quota(fake_root), INT64_MAX);
    assert_int_equal(sc_available_memory(fake_root), INT64_MAX);

    fake_tree_put("sys/fs/cgroup/job/cpu.max", "125000 50000\n");
    fake_tree_put("sys/fs/cgroup/job/memory.max", "1000\n");
    fake_tree_put("sys/fs/cgroup/job/memory.current", "900\n");
    fake_tree_put("sys/fs/cgroup/job/memory.stat",
                  "anon 300\ninactive_file 400\nactive_file 200\n");
    assert_int_equal(sc_cpu_quota(fake_root), 3);
    assert_int_equal(sc_available_memory(fake_root), 700);
    fake_tree_put("sys/fs/cgroup/job/memory.high", "200\n");
    assert_int_equal(sc_available_memory(fake_root), 0);
}

static void a_container_has_its_group_at_the_mount_in_version_1(void **state)
{
    (void)state;
    fake_tree_put("proc/self/cgroup",
                  "5:cpuset:/other\n4:memory:/docker/1f\n3:cpuacct,cpu:/docker/1f\n");
    fake_tree_put("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
    fake_tree_put("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    fake_tree_put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    fake_tree_put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(sc_cpu_quota(fake_root), INT64_MAX);
    fake_tree_put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(sc_cpu_quota(fake_root), 2);

    fake_tree_put("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
    fake_tree_put("sys/fs/cgroup/memory/memory.usage_in_bytes", "600\n");
    fake_tree_put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 100\n");
    assert_int_equal(sc_available_memory(fake_root), 500);
}

static void ulimit_counts_less_what_is_mapped(void **state)
{
    (void)state;
    struct rlimit usual, data;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual) | getrlimit(RLIMIT_DATA, &data), 0);
    if (usual.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY)
        skip();
    fake_tree_put("proc/self/status", "VmPeak:\t 9 kB\nVmSize:\t    4 kB\n");
    assert_int_equal(sc_available_address_space(fake_root), INT64_MAX);
    /* So high that a sanitizer is below it. */
    const int64_t limit = INT64_C(1) << 50;
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){limit, usual.rlim_max}), 0);
    const int64_t room = sc_available_address_space(fake_root);
    setrlimit(RLIMIT_AS, &usual);
    assert_int_equal(room, limit - 4096);
}

static void photos_get_the_cores_that_memory_leaves_idle(void **state)
{
    (void)state;
    struct budget budget;
    budget_init(&budget, 8, GIB, 100);
    const struct workload small = {.source_pixels = 1000000, .result_pixels = 500000};
    const struct workload huge = {.source_pixels = 200000000, .result_pixels = 100000000};
    assert_int_equal(budget_estimate(&budget, &small, 100).threads, 1);
    assert_int_equal(budget_estimate(&budget, &small, 2).threads, 4);
    assert_int_equal(budget_estimate(&budget, &huge, 100).threads, 8);
    budget_destroy(&budget);
}

static void a_videos_threads_do_not_depend_on_what_is_left(void **state)
{
    (void)state;
    struct budget budget;
    budget_init(&budget, 16, GIB, 100);
    const struct workload clip = {.source_pixels = 230400, .is_moving = true};
    assert_int_equal(budget_estimate(&budget, &clip, 100).threads, 7);
    assert_int_equal(budget_estimate(&budget, &clip, 1).threads, 7);
    budget_destroy(&budget);
}

static void *take_six_bytes(void *budget)
{
    budget_take(budget, &(struct grant){.cores = 1, .bytes = 6});
    return NULL;
}

/* Asking and, if it fits, taking happen under one lock. */
static int holders_once_asked(struct budget *budget, uint64_t requests)
{
    for (;; sched_yield()) {
        pthread_mutex_lock(&budget->lock);
        const int holders = budget->next_ticket == requests ? budget->holders : -1;
        pthread_mutex_unlock(&budget->lock);
        if (holders >= 0)
            return holders;
    }
}

static void a_file_waits_for_memory_unless_it_is_alone(void **state)
{
    (void)state;
    struct budget budget;
    budget_init(&budget, 8, 10, 100);
    const struct grant too_large = {.cores = 1, .bytes = 50}, half = {.cores = 1, .bytes = 5};
    budget_take(&budget, &too_large);
    budget_return(&budget, &too_large);

    budget_take(&budget, &half);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, take_six_bytes, &budget), 0);
    assert_int_equal(holders_once_asked(&budget, 3), 1);
    budget_return(&budget, &half);
    pthread_join(thread, NULL);
    assert_int_equal(budget.bytes_taken, 6);
    budget_destroy(&budget);
}

static void what_a_gpu_holds_is_not_granted(void **state)
{
    (void)state;
    struct budget budget;
    budget_init(&budget, 8, 10, 100);
    const struct grant small = {.cores = 1, .bytes = 2};
    budget_set_aside(&budget, 3);
    budget_take(&budget, &small);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, take_six_bytes, &budget), 0);
    assert_int_equal(holders_once_asked(&budget, 2), 1);
    budget_return(&budget, &small);
    pthread_join(thread, NULL);
    budget_destroy(&budget);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_FAKE_TREE(nothing_to_read_is_no_limit),
        ON_FAKE_TREE(the_tightest_ancestor_counts_in_version_2),
        ON_FAKE_TREE(a_container_has_its_group_at_the_mount_in_version_1),
        ON_FAKE_TREE(ulimit_counts_less_what_is_mapped),
        cmocka_unit_test(photos_get_the_cores_that_memory_leaves_idle),
        cmocka_unit_test(a_videos_threads_do_not_depend_on_what_is_left),
        cmocka_unit_test(a_file_waits_for_memory_unless_it_is_alone),
        cmocka_unit_test(what_a_gpu_holds_is_not_granted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
