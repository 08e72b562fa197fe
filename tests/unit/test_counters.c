/* The benchmark's energy reader, on folders that stand in for /sys/class. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../../bench/ladder/counters.h"
#include "fake_tree.h"
#include "support.h"

static struct counters counters;

static void put(const char *folder, const char *name, const char *line)
{
    char path[128], text[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    snprintf(text, sizeof text, "%s\n", line);
    fake_tree_put(path, text);
}

static void put_zone(const char *folder, const char *name, const char *microjoules)
{
    put(folder, "name", name);
    put(folder, "max_energy_range_uj", "10000000");
    put(folder, "energy_uj", microjoules);
}

static void put_sensors(const char *core, const char *socket)
{
    put("hwmon/hwmon2", "energy1_label", "Ecore000");
    put("hwmon/hwmon2", "energy1_input", core);
    put("hwmon/hwmon2", "energy17_label", "Esocket0");
    put("hwmon/hwmon2", "energy17_input", socket);
}

static void assert_lap(double joules)
{
    assert_true(fabs(counters_lap(&counters) - joules) < 1e-9);
}

static void put_zones(const char *microjoules)
{
    put_zone("powercap/intel-rapl:0", "package-0", microjoules);
    put_zone("powercap/intel-rapl:0:0", "core", microjoules);
    put_zone("powercap/intel-rapl:1", "package-1", microjoules);
    put_zone("powercap/intel-rapl:2", "psys", microjoules);
    put_zone("powercap/intel-rapl-mmio:0", "package-0", microjoules);
    put_sensors(microjoules, microjoules);
}

static void each_package_counts_once_and_may_wrap(void **state)
{
    (void)state;
    put_zones("7000000");
    counters_open(&counters, fake_root);
    assert_string_equal(counters.source, "RAPL");
    put_zones("9500000");
    assert_lap(5);
    put_zones("250000");
    assert_lap(1.5);
    assert_lap(0);
}

static void hwmon_serves_where_rapl_cannot_be_read(void **state)
{
    (void)state;
    put("powercap/intel-rapl:0", "name", "package-0");
    put_sensors("0", "5000000000");
    counters_open(&counters, fake_root);
    assert_string_equal(counters.source, "hwmon");
    put_sensors("1000000", "5003000000");
    assert_lap(3);
    put_sensors("1000000", "5");
    assert_true(isnan(counters_lap(&counters)));
}

static void without_every_package_there_is_a_reason_and_no_figure(void **state)
{
    (void)state;
    counters_open(&counters, fake_root);
    assert_non_null(strstr(counters.source, "exposes no"));
    assert_true(isnan(counters_lap(&counters)));

    put_zone("powercap/intel-rapl:0", "package-0", "1");
    put_zone("powercap/intel-rapl:1", "package-1", "junk");
    counters_open(&counters, fake_root);
    assert_non_null(strstr(counters.source, "cannot be read"));
    assert_true(isnan(counters_lap(&counters)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_FAKE_TREE(each_package_counts_once_and_may_wrap),
        ON_FAKE_TREE(hwmon_serves_where_rapl_cannot_be_read),
        ON_FAKE_TREE(without_every_package_there_is_a_reason_and_no_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
