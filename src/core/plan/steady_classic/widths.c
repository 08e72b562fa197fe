/* A seam's width grows with the fourth power of its cost, from its floor up to its full width, and
 * the scale of that rule is set so that the widths add up. Equal costs thus give a plain scale. */
#include "core/plan/steady_classic/widths.h"

#include "core/analyse/structure.h"

/* Floors, in percent of what a plain scale would leave. */
#define LOWEST_FLOOR 14
#define LINE_FLOOR 60
#define CAUTIOUS_FLOOR 70
#define FAIR_FLOOR 80
/* Seams that cost this percentage of the dearest are all subject, and are never told apart. */
#define SUBJECT_SHARE 75
/* A seam of this cost, about five times that of typical background, is beyond doubt a subject's. */
#define CLEAR_SUBJECT 2000
/* So is one that costs this many times as much as the plainest third of the picture. */
#define STANDS_OUT 5

struct rule {
    int count;
    int32_t cost[SC_MAX_CELLS_ALONG];
    int32_t firm_floor[SC_MAX_CELLS_ALONG];
    int32_t soft_floor[SC_MAX_CELLS_ALONG]; /* a precaution, which a clear subject overrules */
    int subject, highest;                   /* costs */
    int outstanding;                        /* a seam's own cost, unscaled */
    bool is_clear;
};

static int background_cost(const struct sc_seams *seams)
{
    int background = INT32_MAX;
    for (int i = 0; i < seams->count; i++) {
        int no_dearer = 0;
        for (int j = 0; j < seams->count; j++)
            no_dearer += seams->cost[j] <= seams->cost[i];
        if (3 * no_dearer > seams->count)
            background = sc_min(background, seams->cost[i]);
    }
    return background;
}

static void level_subjects(struct rule *rule, const struct sc_seams *seams)
{
    int dearest = 1;
    for (int i = 0; i < seams->count; i++)
        dearest = sc_max(dearest, seams->cost[i]);
    /* Scaled up, so that the search for the rule's scale has fine steps. */
    rule->highest = rule->subject = dearest * SUBJECT_SHARE;
    rule->outstanding = STANDS_OUT * background_cost(seams);
    rule->is_clear = dearest >= sc_min(CLEAR_SUBJECT, 5 * rule->outstanding);
    for (int i = 0; i < seams->count; i++) {
        rule->cost[i] = sc_min(seams->cost[i] * 100, rule->subject);
        if (seams->constraint[i] == SC_CONSTRAINT_FACE)
            rule->cost[i] = rule->subject;
        if (seams->constraint[i] == SC_CONSTRAINT_PROTECTED)
            rule->cost[i] = rule->highest = 2 * rule->subject;
    }
}

static void set_floors(struct rule *rule, const struct sc_seams *seams, int wanted, bool cautious)
{
    /* A slight change is spread over at least a fifth of the picture. */
    int lowest = sc_max(wanted * (cautious ? CAUTIOUS_FLOOR : LOWEST_FLOOR) / 100,
                        SC_FULL_WIDTH - 5 * (SC_FULL_WIDTH - wanted));
    int fair = wanted * FAIR_FLOOR / 100;
    for (int i = 0; i < seams->count; i++) {
        bool on_line = seams->lines[i] || (i && seams->lines[i - 1]);
        rule->firm_floor[i] = sc_max(lowest, seams->constraint[i] >= SC_CONSTRAINT_TEXT ? fair : 0);
        rule->soft_floor[i] = seams->constraint[i] ? fair : on_line ? wanted * LINE_FLOOR / 100 : 0;
    }
}

/* Importance is judged against the border, so it misses the outer parts of a subject that fills
 * most of the picture. The wider the subject, the more the strips beside it are spared. */
static void spare_margins(struct rule *rule, int wanted)
{
    int first = 0, last = rule->count - 1, reach = rule->count / 7;
    while (2 * rule->cost[first] < rule->subject)
        first++;
    while (2 * rule->cost[last] < rule->subject)
        last--;
    int most = sc_clamp(7 * (100 * (last - first) / rule->count - 50), 0, FAIR_FLOOR);
    for (int i = 0; i < rule->count; i++) {
        int distance = sc_max(first - i, i - last);
        if (distance > 0 && distance < reach)
            rule->soft_floor[i] = sc_max(
                rule->soft_floor[i], wanted * sc_min(most, 200 * (reach - distance) / reach) / 100);
    }
}

/* Seams that cost `full` or more keep their width. Returns the sum of the widths. */
static int share_out(int32_t *widths, const struct rule *rule, int full)
{
    int sum = 0;
    for (int i = 0; i < rule->count; i++) {
        int ratio = (int)((int64_t)sc_min(rule->cost[i], full) * SC_FULL_WIDTH / full);
        int square = ratio * ratio / SC_FULL_WIDTH;
        sum += widths[i] = sc_max(square * square / SC_FULL_WIDTH,
                                  sc_max(rule->firm_floor[i], rule->soft_floor[i]));
    }
    return sum;
}

static bool fit(int32_t *widths, struct rule *rule, int total)
{
    enum { YIELDS = 16 };
    for (int round = 0; round < YIELDS && rule->is_clear; round++) {
        if (share_out(widths, rule, sc_min(2 * rule->subject / 3, 100 * rule->outstanding)) <=
            total)
            break;
        for (int i = 0; i < rule->count; i++)
            rule->soft_floor[i] -= rule->soft_floor[i] / 8;
    }
    int low = 0, high = rule->highest;
    if (share_out(widths, rule, high) > total)
        return false;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (share_out(widths, rule, middle) > total)
            low = middle;
        else
            high = middle;
    }
    share_out(widths, rule, high);
    return true;
}

/* Seams that one line crosses share their widths evenly, so that it stays straight. A subject in
 * front of the line still keeps its own. */
static void straighten_lines(int32_t *widths, const struct sc_seams *seams, int outstanding)
{
    int crossed = 0;
    for (int i = 0; i < seams->count; i++)
        crossed += seams->lines[i] != SC_LINE_NONE;
    /* In a picture that is made of lines, more of them count and less passes for a subject. */
    bool mostly_lines = 5 * crossed > 3 * seams->count;
    enum sc_line shortest = mostly_lines ? SC_LINE_SHORT : SC_LINE_LONG;
    int subject = sc_min(mostly_lines ? CLEAR_SUBJECT : 3 * CLEAR_SUBJECT / 4, outstanding);

    for (int first = 0, end; first < seams->count; first = end) {
        for (end = first + 1; end < seams->count && seams->lines[end - 1] >= shortest;)
            end++;
        int sharing[SC_MAX_CELLS_ALONG], count = 0, sum = 0;
        for (int i = first; i < end; i++)
            if (seams->cost[i] < subject && seams->constraint[i] < SC_CONSTRAINT_FACE) {
                sharing[count++] = i;
                sum += widths[i];
            }
        for (int i = 0; i < count; i++)
            widths[sharing[i]] = sum / count;
    }
}

bool sc_choose_widths(int32_t *widths, const struct sc_seams *seams, int wanted, bool cautious)
{
    struct rule rule = {.count = seams->count};
    level_subjects(&rule, seams);
    set_floors(&rule, seams, wanted, cautious);
    if (seams->rows == 1)
        spare_margins(&rule, wanted);
    bool reached = fit(widths, &rule, wanted * seams->count);
    straighten_lines(widths, seams, rule.outstanding);
    return reached;
}
