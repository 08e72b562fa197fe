#include "counters.h"

#include <glob.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINE_SIZE 64

/* Files lie side by side, and differ in how their names end. */
struct family {
    const char *source, *labels, *label_ending, *counter_ending, *range_ending;
    /* Other counters cover a part of a package, such as its cores, or more than one. */
    const char *package_label;
};

static const struct family families[] = {
    /* Not intel-rapl-mmio, which shows the same packages again. AMD's use this name too. */
    {"RAPL", "powercap/intel-rapl:*/name", "name", "energy_uj", "max_energy_range_uj", "package"},
    {"hwmon", "hwmon/*/energy*_label", "label", "input", NULL, "Esocket"},
};

static bool read_line(const char *path, char line[LINE_SIZE])
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool has_line = fgets(line, LINE_SIZE, file);
    fclose(file);
    return has_line;
}

static bool read_number(const char *path, uint64_t *number)
{
    char line[LINE_SIZE], *end;
    if (!read_line(path, line))
        return false;
    *number = strtoull(line, &end, 10);
    return end != line;
}

static void name_sibling(char path[PATH_MAX], const struct family *family, const char *label,
                         const char *ending)
{
    int stem = (int)(strlen(label) - strlen(family->label_ending));
    snprintf(path, PATH_MAX, "%.*s%s", stem, label, ending);
}

static bool open_counter(struct counter *counter, const struct family *family, const char *label)
{
    counter->range = 0;
    if (family->range_ending) {
        name_sibling(counter->path, family, label, family->range_ending);
        read_number(counter->path, &counter->range);
    }
    name_sibling(counter->path, family, label, family->counter_ending);
    return read_number(counter->path, &counter->last);
}

/* Takes all of the family's packages or none, since a part would pass for the whole. */
static void open_family(struct counters *counters, const struct family *family, const char *classes)
{
    char pattern[PATH_MAX], label[LINE_SIZE];
    snprintf(pattern, sizeof pattern, "%s/%s", classes, family->labels);
    glob_t found;
    if (glob(pattern, 0, NULL, &found))
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (!read_line(found.gl_pathv[i], label) || strstr(label, family->package_label) != label)
            continue;
        if (counters->count == MAX_COUNTERS ||
            !open_counter(&counters->each[counters->count++], family, found.gl_pathv[i])) {
            counters->count = 0;
            counters->source = "the counters cannot be read; most kernels show them only to root";
            break;
        }
        counters->source = family->source;
    }
    globfree(&found);
}

void counters_open(struct counters *counters, const char *classes)
{
    counters->count = 0;
    counters->source = "this machine exposes no RAPL or hwmon counters";
    for (size_t i = 0; i < sizeof families / sizeof *families && !counters->count; i++)
        open_family(counters, &families[i], classes);
}

static double microjoules_since_last(struct counter *counter)
{
    uint64_t before = counter->last;
    if (!read_number(counter->path, &counter->last))
        return NAN;
    if (counter->last >= before)
        return (double)(counter->last - before);
    return counter->range >= before ? (double)(counter->range - before + counter->last) : NAN;
}

double counters_lap(struct counters *counters)
{
    double microjoules = counters->count ? 0 : NAN;
    for (int i = 0; i < counters->count; i++)
        microjoules += microjoules_since_last(&counters->each[i]);
    return microjoules / 1e6;
}
