#include "cli/report/verdict_words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/report/message.h"
#include "media/verdict.h"
#include "platform/platform.h"

enum { MOST_NAMED = 3 };

/* Faults shorter than this go unmentioned. It is a second, less the rounding of frame times. */
enum { NOTICED_US = 999000 };

struct sentence {
    struct text text;
    bool is_named[SC_OBJECT_TEXT + 1][3][3]; /* by kind and place */
};

/* Returns 0, 1 or 2: the part of a side in which the middle of a span lies. */
static int part_of(double from, double to)
{
    const double middle = (from + to) / 2;
    return (middle > 0.38) + (middle > 0.62);
}

/* `may_recur` is set for video, where the same object can have a second fault later. */
static void say_object(struct sentence *sentence, const sc_object *object, bool may_recur)
{
    static const char *const places[3][3] = {
        {"at the top left", "at the top", "at the top right"},
        {"at the left", "in the middle", "at the right"},
        {"at the bottom left", "at the bottom", "at the bottom right"},
    };
    const sc_box *box = &object->box;
    const int row = part_of(box->top, box->bottom), column = part_of(box->left, box->right);
    bool *is_named = &sentence->is_named[object->kind][row][column];
    text_add(&sentence->text, "%s %s %s",
             !*is_named || may_recur          ? "the"
             : object->kind == SC_OBJECT_TEXT ? "more"
                                              : "another",
             object->kind == SC_OBJECT_TEXT ? "writing" : sc_object_name(object->kind),
             places[row][column]);
    *is_named = true;
}

static void log_main_objects(const struct file_stats *stats)
{
    const struct media_report *report = &stats->report;
    struct sentence sentence = {0};
    int total = 0;
    for (int i = 0; i < report->object_count; i++)
        total += report->objects[i].is_main != 0;
    for (int i = 0, named = 0; i < report->object_count && named < MOST_NAMED; i++)
        if (report->objects[i].is_main) {
            text_separate(&sentence.text, named++, total, "and");
            say_object(&sentence, &report->objects[i], false);
        }
    if (total > MOST_NAMED)
        text_add(&sentence.text, " and %d more", total - MOST_NAMED);
    if (total)
        message(SC_LOG_INFO, stats->input, "is about %s", sentence.text.chars);
}

void log_result(const struct file_stats *stats)
{
    const struct media_report *report = &stats->report;
    const sc_stats *carving = &report->carving;
    struct text split = {""};
    if (strcmp(carving->backend, sc_backend_name(SC_BACKEND_CPU)) != 0)
        text_add(
            &split, "; upload %.1f, kernels %.1f, search %.1f, download %.1f ms",
            (double)carving->upload_ns / SC_NS_PER_MS, (double)carving->kernel_ns / SC_NS_PER_MS,
            (double)carving->search_ns / SC_NS_PER_MS, (double)carving->download_ns / SC_NS_PER_MS);
    message(SC_LOG_INFO, stats->input, "backend %s (%s)%s", carving->backend,
            carving->backend_reason, split.chars);
    log_main_objects(stats);

    const int count = stats->task->params.size_count;
    for (int i = 0; i < count && report->outcomes[i].method; i++) {
        const sc_outcome *outcome = &report->outcomes[i];
        struct text margin = {""};
        if (outcome->margin > 0)
            text_add(&margin, "; %.0f%% of the result is margin", 100 * outcome->margin);
        message(SC_LOG_INFO, count > 1 ? stats->task->results[i].path : stats->input,
                "method %s, showing %.0f%% of the picture; %.0f%% of the change by seams, "
                "%.0f%% by squeezing, %.0f%% by trimming%s",
                outcome->method, 100 * outcome->window, 100 * outcome->seams,
                100 * outcome->squeeze, 100 * outcome->trim, margin.chars);
    }

    struct text others = {""};
    if (count > 1)
        text_add(&others, " and %d more", count - 1);
    message(SC_LOG_INFO, stats->input, "%dx%d to %dx%d, %" PRId64 " frame%s in %.3f s: %s%s",
            stats->source.width, stats->source.height, report->width, report->height,
            carving->frames, carving->frames == 1 ? "" : "s",
            (double)stats->total_ns / SC_NS_PER_SECOND, stats->output, others.chars);
}

struct text time_in_words(int64_t microseconds)
{
    struct text text = {""};
    const int64_t tenths = microseconds > 0 ? (microseconds / 50000 + 1) / 2 : 0;
    text_add(&text, "%" PRId64 ":%02d.%d", tenths / 600, (int)(tenths / 10 % 60),
             (int)(tenths % 10));
    return text;
}

struct text span_in_words(struct media_span span)
{
    struct text text = {""};
    const double start_ms = fmax(round((double)span.start_us / 1e3), 0),
                 end_ms = round((double)span.end_us / 1e3);
    text_add(&text, "@%.10g+%.10g", start_ms / 1e3, fmax(end_ms - start_ms, 1) / 1e3);
    return text;
}

static bool lasts_throughout(const struct media_verdict *verdict, struct media_span span)
{
    const struct media_span whole = verdict_span(verdict);
    return span.start_us == whole.start_us && span.end_us == whole.end_us;
}

/* `part` is the time of the fault, or NULL if it lasts throughout. */
static void say_remedy(struct text *text, const struct options *options,
                       const struct media_span *part)
{
    if (options_remove_a_region(options) && !options_fit_a_slot(options) &&
        !options->size.widths.count && !options->size.heights.count) {
        text_add(text, "; try %s", options->size.keep ? "a tighter region" : "--keep-size");
        return;
    }
    const enum sc_method method = options_method(options);
    const bool allows_margins =
        options->fill.is_given ? options->fill.kind != SC_FILL_NONE : options_fit_a_slot(options);
    /* A saved map may record a method without margins, so --fill might not help there. */
    const bool only_fit_helps = options->use_map || (method == SC_METHOD_AUTO && allows_margins);
    text_add(text, "; try %s",
             method == SC_METHOD_FIT ? "--focus"
             : only_fit_helps ? options->zoom ? "--method fit in place of --zoom" : "--method fit"
             : method == SC_METHOD_AUTO ? "--fill auto"
             : allows_margins           ? "--method auto"
                                        : "--method auto --fill auto");
    if (method == SC_METHOD_FIT || options->zoom)
        return;
    if (part)
        text_add(text, ", or --focus X,Y%s to choose what is kept", span_in_words(*part).chars);
    else if (only_fit_helps && !options->focus.count)
        text_add(text, ", or --focus to choose what is kept");
}

struct text describe_faults(const struct file_stats *stats, int index,
                            const struct media_span *shot)
{
    const struct media_verdict *verdict = stats->task->results[index].verdict;
    const struct media_fault *named[MOST_NAMED];
    int total = 0;
    for (int i = 0; i < verdict->fault_count; i++) {
        const struct media_span span = verdict->faults[i].span;
        const bool counts = shot ? media_spans_overlap(span, *shot)
                                 : stats->options->output.strict ||
                                       lasts_throughout(verdict, span) ||
                                       (double)span.end_us - (double)span.start_us >= NOTICED_US;
        if (counts && total < MOST_NAMED)
            named[total] = &verdict->faults[i];
        total += counts;
    }

    struct sentence sentence = {0};
    struct text *text = &sentence.text;
    for (int i = 0; i < total && i < MOST_NAMED; i++) {
        text_separate(text, i, total, "and");
        say_object(&sentence, &named[i]->first.object, stats_has_motion(stats));
        text_add(text, " is %s", sc_fault_name(named[i]->first.kind));
        if (stats_has_motion(stats))
            text_add(text, " from %s to %s", time_in_words(named[i]->span.start_us).chars,
                     time_in_words(named[i]->span.end_us).chars);
    }
    const int more = total - MOST_NAMED;
    if (more > 0)
        text_add(text, more > 1 ? " and there are %d more faults" : " and there is %d more fault",
                 more);
    if (total && !shot)
        say_remedy(text, stats->options,
                   lasts_throughout(verdict, named[0]->span) ? NULL : &named[0]->span);
    return *text;
}
