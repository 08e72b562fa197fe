#include "cli/report/page.h"

#include <inttypes.h>
#include <math.h>

#include "cli/report/verdict_words.h"

/* A browser lays out only the groups near the screen. */
enum { ENTRIES_IN_A_GROUP = 50 };

const char page_head[] = PAGE_START
    "<meta charset=utf-8>\n"
    "<meta http-equiv=Content-Security-Policy "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<meta name=viewport content=\"width=device-width\">\n"
    "<title>seamcarve report</title>\n<style>"
    ":root{color-scheme:light dark;font:14px/1.4 system-ui,sans-serif;--bad:#e0301e}"
    "body{margin:1em 2em}"
    "section:not([hidden]){content-visibility:auto;contain-intrinsic-size:auto 5000px;"
    "display:flex;flex-wrap:wrap;gap:0 2em;padding:0 2px}"
    "article{padding:.7em 0;border-top:1px solid #8885;flex:auto;max-width:100%;"
    "overflow-wrap:anywhere}"
    "article:not(:has(img)){width:100%}"
    "h3{font-size:1em;margin:0}p{margin:.2em 0}"
    "div{display:flex;flex-wrap:wrap;gap:0 2.5em}div>div{gap:0 1em}"
    "figure{margin:.4em 0 0;width:min-content;min-width:10em}"
    "span{display:block;position:relative;width:fit-content}"
    "img{display:block;box-shadow:0 0 0 1px #8885}"
    "i{position:absolute;box-sizing:border-box;border:2px solid var(--bad);outline:1px solid #fff}"
    "figcaption{font-size:.9em;margin-top:.3em}"
    "b{color:var(--bad);font-weight:600}figure:has(b) img{box-shadow:0 0 0 2px var(--bad)}"
    "</style>\n<h1>seamcarve report</h1>\n";

struct text page_summary(const struct page_totals *totals)
{
    struct text text = {""};
    text_add(&text, "<p>Inputs: %zu failed, %zu with faults, %zu without faults",
             totals->inputs[PAGE_FAILED], totals->inputs[PAGE_FAULTY], totals->inputs[PAGE_CLEAN]);
    if (totals->up_to_date)
        text_add(&text, ", %zu up to date and not shown", totals->up_to_date);
    if (totals->without_pictures)
        text_add(&text, ". To keep this page small, %zu have no pictures",
                 totals->without_pictures);
    text_add(&text, ".</p>\n<section hidden>");
    return text;
}

const char *page_break(enum page_section section, size_t index)
{
    static const char *const headings[PAGE_SECTIONS] = {
        "</section><h2>Failed</h2><section>\n", "</section><h2>With faults</h2><section>\n",
        "</section><h2>Without faults</h2><section>\n"};
    if (!index)
        return headings[section];
    return index % ENTRIES_IN_A_GROUP ? "" : "</section><section>\n";
}

static void put_element(FILE *to, const char *tag, const char *content)
{
    fprintf(to, "<%s>", tag);
    escape_for_html(to, content);
    fprintf(to, "</%s>", tag);
}

static void put_base64(FILE *to, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        char text[4];
        for (size_t i = 0; i < 4; i++)
            text[i] = at + i <= size ? digits[group >> (18 - 6 * i) & 63] : (char)'=';
        fwrite(text, 1, sizeof text, to);
    }
}

/* `shape` is the width over the height at which it is seen. */
static void put_image(FILE *to, const struct media_thumbnail *thumbnail, double shape, int side)
{
    fprintf(to, "<img alt=\"\" loading=lazy width=%ld height=%ld src=\"data:image/jpeg;base64,",
            lround(fmax(side * fmin(shape, 1), 1)), lround(fmax(side / fmax(shape, 1), 1)));
    put_base64(to, thumbnail->bytes, thumbnail->size);
    fputs("\">", to);
}

static double pixel_shape(const struct media_info *source)
{
    return (double)source->aspect_num / source->aspect_den;
}

static void put_source(FILE *to, const struct file_stats *stats,
                       const struct media_preview *preview)
{
    const struct media_info *source = &stats->source;
    fputs("<figure><span>", to);
    put_image(to, &preview->thumbnails[0], pixel_shape(source) * source->width / source->height,
              stats->task->results[0].thumbnail_side);
    for (const sc_box *box = preview->boxes; box < preview->boxes + preview->box_count; box++)
        fprintf(to, "<i style=\"left:%.1f%%;top:%.1f%%;width:%.1f%%;height:%.1f%%\"></i>",
                100 * box->left, 100 * box->top, 100 * (box->right - box->left),
                100 * (box->bottom - box->top));
    fputs("</span><figcaption>", to);
    if (stats_has_motion(stats))
        fprintf(to, "at %s, in the shot %s", time_in_words(preview->time_us).chars,
                span_in_words(preview->shot.span).chars);
    else
        fprintf(to, "source, %dx%d", source->width, source->height);
    fputs("</figcaption></figure>", to);
}

/* <bdi> keeps a name in a right-to-left script from reordering the words round it. */
static void put_verdict(FILE *to, const struct file_stats *stats, int index)
{
    const struct media_output *result = &stats->task->results[index];
    const struct text faults = describe_faults(stats, index, NULL);
    put_element(to, "bdi", result->path);
    if (!*faults.chars)
        return;
    fputs(result->verdict->is_withheld ? " is not written: " : ": ", to);
    put_element(to, "b", faults.chars);
}

static void put_result(FILE *to, const struct file_stats *stats,
                       const struct media_preview *preview, int index)
{
    const struct size size = size_as_written(&stats->task->params.sizes[index]);
    const double stretch = stats->task->square_pixels ? 1 : pixel_shape(&stats->source);
    fputs("<figure>", to);
    put_image(to, &preview->thumbnails[1 + index],
              stretch * (double)size.width / (double)size.height,
              stats->task->results[index].thumbnail_side);
    fprintf(to, "<figcaption>%" PRId64 "x%" PRId64, size.width, size.height);
    const struct text in_shot = describe_faults(stats, index, &preview->shot.span);
    if (!stats_has_motion(stats)) {
        const char *method = stats->report.outcomes[index].method;
        fprintf(to, ", %s<br>", method ? method : "");
        put_verdict(to, stats, index);
    } else if (*in_shot.chars) {
        fputs("<br>", to);
        put_element(to, "b", in_shot.chars);
    }
    fputs("</figcaption></figure>", to);
}

/* Writes a line for each result, or only for those with faults. */
static void put_verdicts(FILE *to, const struct file_stats *stats, bool only_faulty)
{
    for (int i = 0; i < stats->task->params.size_count; i++) {
        if (only_faulty && !stats->task->results[i].verdict->fault_count)
            continue;
        fputs("<p>", to);
        put_verdict(to, stats, i);
        fputs("</p>", to);
    }
}

static void put_previews(FILE *to, const struct file_stats *stats)
{
    const struct media_previews *previews = &stats->report.previews;
    if (stats_has_motion(stats))
        put_verdicts(to, stats, false);
    if (previews->count < previews->shot_count)
        fprintf(to, "<p>%d of %" PRId64 " shots are shown: those with faults, and the longest.</p>",
                previews->count, previews->shot_count);
    fputs("<div>", to);
    for (int shown = 0; shown < previews->count; shown++) {
        fputs("<div>", to);
        put_source(to, stats, &previews->of[shown]);
        for (int i = 0; i < stats->task->params.size_count; i++)
            put_result(to, stats, &previews->of[shown], i);
        fputs("</div>", to);
    }
    fputs("</div>", to);
}

enum page_section page_section_of(const struct file_stats *stats)
{
    if (stats->error)
        return PAGE_FAILED;
    for (int i = 0; i < stats->task->params.size_count; i++)
        if (*describe_faults(stats, i, NULL).chars)
            return PAGE_FAULTY;
    return PAGE_CLEAN;
}

void page_put_entry(FILE *to, const struct file_stats *stats, bool has_pictures)
{
    fputs("<article><h3>", to);
    put_element(to, "bdi", stats->input);
    fputs("</h3>", to);
    if (stats->error) {
        fputs("<p>", to);
        if (stats->blamed) {
            put_element(to, "bdi", stats->blamed);
            fputs(": ", to);
        }
        put_element(to, "b", stats->error);
        fputs("</p>", to);
    } else if (has_pictures && stats->report.previews.count) {
        put_previews(to, stats);
    } else {
        put_verdicts(to, stats, true);
    }
    for (int i = 0; i < stats->warnings.count; i++)
        put_element(to, "p", stats->warnings.items[i]);
    fputs("</article>\n", to);
}
