#include "cli/report/verdict_words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/util/common.h"

enum { MOST_NAMED = 3 };

/* A second, less what the rounding of frames' times can take from it. */
enum { NOTICED_US = 999000 };

struct sentence {
    char *text;
    size_t size;
    bool is_named[SC_OBJECT_TEXT + 1][3][3]; /* by kind and place */
};

static void say(struct sentence *sentence, const char *format, ...) SC_PRINTF(2);

static void say(struct sentence *sentence, const char *format, ...)
{
    const size_t used = strlen(sentence->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text + used, sentence->size - used, format, arguments);
    va_end(arguments);
}

/* 0, 1 or 2, for the part of a side that holds the middle of a span. */
static int part_of(double from, double to)
{
    const double middle = (from + to) / 2;
    return (middle > 0.38) + (middle > 0.62);
}

/* In video one object `may_recur`, with a fault at another time. */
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
    say(sentence, "%s %s %s",
        !*is_named || may_recur          ? "the"
        : object->kind == SC_OBJECT_TEXT ? "more"
                                         : "another",
        object->kind == SC_OBJECT_TEXT ? "writing" : sc_object_name(object->kind),
        places[row][column]);
    *is_named = true;
}

/* Joins item `index` of `count` to those before it. Returns false if it is only to be counted. */
static bool say_separator(struct sentence *sentence, int index, int count)
{
    if (index > 0 && index <= MOST_NAMED)
        say(sentence, index == MOST_NAMED || index == count - 1 ? " and " : ", ");
    return index < MOST_NAMED;
}

bool main_objects_describe(char *text, size_t size, const sc_object *objects, int count)
{
    struct sentence *sentence = &(struct sentence){.text = text, .size = size};
    int total = 0;
    *text = '\0';
    for (int i = 0; i < count; i++)
        total += objects[i].is_main != 0;
    for (int i = 0, index = 0; i < count; i++)
        if (objects[i].is_main && say_separator(sentence, index++, total))
            say_object(sentence, &objects[i], false);
    if (total > MOST_NAMED)
        say(sentence, "%d more", total - MOST_NAMED);
    return total > 0;
}

/* As --time reads it. */
static void say_time(struct sentence *sentence, const char *before, int64_t microseconds)
{
    const int64_t tenths = microseconds > 0 ? (microseconds / 50000 + 1) / 2 : 0;
    say(sentence, " %s %" PRId64 ":%02d.%d", before, tenths / 600, (int)(tenths / 10 % 60),
        (int)(tenths % 10));
}

static bool lasts_throughout(const struct media_verdict *verdict, struct media_span span)
{
    return span.start_us == verdict->shots[0].span.start_us &&
           span.end_us == verdict->shots[verdict->shot_count - 1].span.end_us;
}

static bool is_worth_saying(const struct media_verdict *verdict, struct media_span span,
                            const struct options *options)
{
    return options->output.strict || lasts_throughout(verdict, span) ||
           (double)span.end_us - (double)span.start_us >= NOTICED_US;
}

static const char *remedy(const struct options *options, bool moves)
{
    const enum sc_method method = options_method(options);
    const bool allows_margins =
        options->fill.is_given ? options->fill.kind != SC_FILL_NONE : options_fit_a_slot(options);
    if (method == SC_METHOD_FIT)
        return "--focus";
    /* A saved map may have a method that leaves no margins. */
    if (moves || options->use_map || (method == SC_METHOD_AUTO && allows_margins))
        return options->zoom          ? "--method fit in place of --zoom"
               : options->focus.count ? "--method fit"
                                      : "--method fit, or --focus to choose what is kept";
    if (method == SC_METHOD_AUTO)
        return "--fill auto";
    return allows_margins ? "--method auto" : "--method auto --fill auto";
}

bool verdict_describe(char *text, size_t size, const struct media_verdict *verdict, bool moves,
                      const struct options *options)
{
    struct sentence *sentence = &(struct sentence){.text = text, .size = size};
    int total = 0;
    *text = '\0';
    for (int i = 0; i < verdict->fault_count; i++)
        total += is_worth_saying(verdict, verdict->faults[i].span, options);
    for (int i = 0, index = 0; i < verdict->fault_count; i++) {
        const struct media_fault *run = &verdict->faults[i];
        if (!is_worth_saying(verdict, run->span, options) ||
            !say_separator(sentence, index++, total))
            continue;
        say_object(sentence, &run->first.object, moves);
        say(sentence, " is %s", sc_fault_name(run->first.kind));
        if (moves) {
            say_time(sentence, "from", run->span.start_us);
            say_time(sentence, "to", run->span.end_us);
        }
    }
    if (total > MOST_NAMED)
        say(sentence,
            total - MOST_NAMED > 1 ? "there are %d more faults" : "there is %d more fault",
            total - MOST_NAMED);
    if (total)
        say(sentence, "; try %s", remedy(options, moves));
    return total > 0;
}
