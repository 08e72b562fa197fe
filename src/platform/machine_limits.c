/* Limits on processors and memory, from /proc and both versions of control groups.
 * They are plain files: a system without them has no known limit. */
#include "platform/machine_limits.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { KIB = 1024, ABSENT = -1 };

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t or_zero(int64_t value)
{
    return value < 0 ? 0 : value;
}

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number after `key` on the first line that starts with it, or the one after that if `second`.
 * Negative if there is none, as for "max". */
static int64_t read_field(const char *folder, const char *name, const char *key, bool second)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return ABSENT;
    int64_t value = ABSENT;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        const char *start = line + strlen(key);
        start += second ? strcspn(start, " ") : 0;
        char *end;
        const int64_t number = strtoll(start, &end, 10);
        value = end == start ? ABSENT : number;
        break;
    }
    fclose(file);
    return value;
}

static int64_t read_number(const char *folder, const char *name)
{
    return read_field(folder, name, "", false);
}

static int64_t whole_cpus(int64_t quota, int64_t period)
{
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : INT64_MAX;
}

static int64_t cpus_v1(const char *group)
{
    return whole_cpus(read_number(group, "cpu.cfs_quota_us"),
                      read_number(group, "cpu.cfs_period_us"));
}

static int64_t cpus_v2(const char *group)
{
    return whole_cpus(read_number(group, "cpu.max"), read_field(group, "cpu.max", "", true));
}

/* The page cache counts as used, but the kernel can reclaim it, so it is subtracted. */
static int64_t room_below(const char *group, const char *limit_name, const char *usage_name,
                          const char *const cache_keys[2])
{
    const int64_t limit = read_number(group, limit_name);
    if (limit < 0)
        return INT64_MAX;
    int64_t used = or_zero(read_number(group, usage_name));
    for (int i = 0; i < 2; i++)
        used = or_zero(used - or_zero(read_field(group, "memory.stat", cache_keys[i], false)));
    return or_zero(limit - used);
}

static int64_t memory_v1(const char *group)
{
    static const char *const cache_keys[] = {"total_active_file ", "total_inactive_file "};
    return room_below(group, "memory.limit_in_bytes", "memory.usage_in_bytes", cache_keys);
}

static int64_t memory_v2(const char *group)
{
    static const char *const cache_keys[] = {"active_file ", "inactive_file "};
    return least(room_below(group, "memory.max", "memory.current", cache_keys),
                 room_below(group, "memory.high", "memory.current", cache_keys));
}

typedef int64_t group_reader(const char *group);

/* Every ancestor's limit applies. In a container the mount point may be the group itself,
 * whatever path /proc gives, and walking up reaches it all the same. */
static int64_t least_up_to_mount(const char *root, const char *mount, char *group,
                                 group_reader *read_limit)
{
    int64_t limit = INT64_MAX;
    if (strcmp(group, "/") == 0)
        *group = '\0';
    for (;;) {
        char folder[PATH_MAX];
        if (snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, mount, group) < PATH_MAX)
            limit = least(limit, read_limit(folder));
        char *slash = strrchr(group, '/');
        if (!slash)
            return limit;
        *slash = '\0';
    }
}

/* A line is "number:controllers:path", and names no controller in version 2. */
static int64_t group_limit(const char *root, const char *controller, group_reader *read_v1,
                           group_reader *read_v2)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return INT64_MAX;
    int64_t limit = INT64_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        if (!*controllers)
            limit = least(limit, least_up_to_mount(root, "", group, read_v2));
        for (char *rest, *name = strtok_r(controllers, ",", &rest); name;
             name = strtok_r(NULL, ",", &rest))
            if (strcmp(name, controller) == 0)
                limit = least(limit, least_up_to_mount(root, controller, group, read_v1));
    }
    fclose(file);
    return limit;
}

int64_t sc_cpu_quota(const char *root)
{
    return group_limit(root, "cpu", cpus_v1, cpus_v2);
}

int64_t sc_available_memory(const char *root)
{
    const int64_t available = read_field(root, "proc/meminfo", "MemAvailable:", false);
    return least(available < 0 ? INT64_MAX : available * KIB,
                 group_limit(root, "memory", memory_v1, memory_v2));
}

static int64_t room_in_rlimit(const char *root, int resource, const char *usage_key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) || limit.rlim_cur >= INT64_MAX)
        return INT64_MAX;
    return or_zero((int64_t)limit.rlim_cur -
                   or_zero(read_field(root, "proc/self/status", usage_key, false)) * KIB);
}

int64_t sc_available_address_space(const char *root)
{
    return least(room_in_rlimit(root, RLIMIT_AS, "VmSize:"),
                 room_in_rlimit(root, RLIMIT_DATA, "VmData:"));
}
