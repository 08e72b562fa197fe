#include "cli/report/stats.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>

#include "cli/report/message.h"
#include "platform/platform.h"

static void put_text(FILE *to, const char *key, const char *value)
{
    fprintf(to, ",\"%s\":", key);
    escape_for_json(to, value);
}

static void put_count(FILE *to, const char *key, int64_t value)
{
    fprintf(to, ",\"%s\":%" PRId64, key, value);
}

static void put_milliseconds(FILE *to, const char *key, int64_t ns)
{
    fprintf(to, ",\"%s\":%.3f", key, (double)ns / SC_NS_PER_MS);
}

/* Printed from whole numbers, so that neither a locale nor a NaN can spoil the JSON. */
static void put_decimal(FILE *to, const char *before, double value, double most)
{
    const int64_t thousandths = value > 0 ? llround(fmin(value, most) * 1000) : 0;
    fprintf(to, "%s%" PRId64 ".%03d", before, thousandths / 1000, (int)(thousandths % 1000));
}

static void put_share(FILE *to, const char *key, double share)
{
    fprintf(to, ",\"%s\"", key);
    put_decimal(to, ":", share, 1);
}

static void put_box(FILE *to, const char *before, const sc_box *box)
{
    const double edges[] = {box->left, box->top, box->right, box->bottom};
    fputs(before, to);
    for (int i = 0; i < 4; i++)
        put_decimal(to, i ? "," : "[", edges[i], 1);
    fputc(']', to);
}

static void put_span(FILE *to, const char *before, struct media_span span)
{
    fputs(before, to);
    put_decimal(to, "\"start\":", (double)span.start_us / 1e6, HUGE_VAL);
    put_decimal(to, ",\"end\":", (double)span.end_us / 1e6, HUGE_VAL);
}

static void put_outcome(FILE *to, const sc_outcome *outcome)
{
    put_text(to, "method", outcome->method ? outcome->method : "");
    put_share(to, "window", outcome->window);
    put_share(to, "distortion", outcome->distortion);
    put_share(to, "seams", outcome->seams);
}

static void put_shots(FILE *to, const struct media_verdict *verdict)
{
    fputs(",\"shots\":[", to);
    for (int i = 0; i < verdict->shot_count; i++) {
        const struct media_shot *shot = &verdict->shots[i];
        put_span(to, i ? ",{" : "{", shot->span);
        fputs(",\"layers\":[", to);
        for (int k = 0; k < shot->layer_count; k++) {
            put_box(to, k ? ",{\"from\":" : "{\"from\":", &shot->layers[k].from);
            put_box(to, ",\"to\":", &shot->layers[k].to);
            fputc('}', to);
        }
        fputs("]}", to);
    }
    fputc(']', to);
}

static void put_faults(FILE *to, const struct media_verdict *verdict, bool moves)
{
    fputs(",\"faults\":[", to);
    for (int i = 0; i < verdict->fault_count; i++) {
        const sc_fault *fault = &verdict->faults[i].first;
        fprintf(to, "%s{\"fault\":\"%s\"", i ? "," : "", sc_fault_name(fault->kind));
        put_text(to, "kind", sc_object_name(fault->object.kind));
        put_box(to, ",\"box\":", &fault->object.box);
        if (moves)
            put_span(to, ",", verdict->faults[i].span);
        fputc('}', to);
    }
    fputc(']', to);
}

static void put_objects(FILE *to, const struct media_report *report)
{
    fputs(",\"objects\":[", to);
    for (int i = 0; i < report->object_count; i++) {
        const sc_object *object = &report->objects[i];
        fprintf(to, "%s{\"kind\":\"%s\"", i ? "," : "", sc_object_name(object->kind));
        put_box(to, ",\"box\":", &object->box);
        put_share(to, "confidence", object->confidence);
        fprintf(to, ",\"main\":%s}", object->is_main ? "true" : "false");
    }
    fputc(']', to);
}

static void put_outputs(FILE *to, const struct file_stats *stats)
{
    const struct media_task *task = stats->task;
    const sc_outcome *outcomes = stats->report.outcomes;
    fputs(",\"outputs\":[", to);
    for (int i = 0; i < task->params.size_count; i++) {
        const struct size size = size_as_written(&task->params.sizes[i]);
        fputs(i ? ",{\"output\":" : "{\"output\":", to);
        escape_for_json(to, task->results[i].path);
        put_count(to, "width", size.width);
        put_count(to, "height", size.height);
        put_outcome(to, &outcomes[i]);
        put_share(to, "margin", outcomes[i].margin);
        put_decimal(to, ",\"scale\":", outcomes[i].scale, SC_MAX_SIDE);
        const struct media_verdict *verdict = task->results[i].verdict;
        if (verdict->quality)
            put_count(to, "quality", verdict->quality);
        put_shots(to, verdict);
        put_faults(to, verdict, stats_has_motion(stats));
        fputs(verdict->is_withheld ? ",\"withheld\":true}" : "}", to);
    }
    fputc(']', to);
}

static void put_result(FILE *to, const struct file_stats *stats)
{
    const struct media_report *report = &stats->report;
    put_text(to, "format", stats->task->results[0].format->name);
    put_count(to, "input_width", stats->source.width);
    put_count(to, "input_height", stats->source.height);
    put_count(to, "output_width", report->width);
    put_count(to, "output_height", report->height);
    put_outputs(to, stats);
    if (!stats_has_motion(stats))
        put_objects(to, report);
    put_count(to, "frames", report->carving.frames);
    put_count(to, "searches", report->carving.searches);
    put_outcome(to, &report->outcomes[0]);
    put_text(to, "backend", report->carving.backend);
    put_text(to, "backend_reason", report->carving.backend_reason);
    put_text(to, "simd", report->carving.simd);
    put_count(to, "threads", report->carving.threads);
    put_milliseconds(to, "decode_ms", report->decode_ns);
    put_milliseconds(to, "analyse_ms", report->carving.analyse_ns);
    put_milliseconds(to, "search_ms", report->carving.search_ns);
    put_milliseconds(to, "apply_ms", report->carving.apply_ns);
    put_milliseconds(to, "upload_ms", report->carving.upload_ns);
    put_milliseconds(to, "kernels_ms", report->carving.kernel_ns);
    put_milliseconds(to, "download_ms", report->carving.download_ns);
    put_milliseconds(to, "encode_ms", report->encode_ns);
    put_milliseconds(to, "total_ms", stats->total_ns);
}

static void put_object(FILE *to, const struct file_stats *stats)
{
    fputs(STATS_LINE_START, to);
    escape_for_json(to, sc_version());
    put_text(to, "input", stats->input);
    if (stats->output)
        put_text(to, "output", stats->output);
    if (stats->error)
        put_text(to, "error", stats->error);
    else if (stats->skipped)
        put_text(to, "skipped", stats->skipped);
    else
        put_result(to, stats);
    fputs(",\"warnings\":[", to);
    for (int i = 0; i < stats->warnings.count; i++) {
        fputs(i ? "," : "", to);
        escape_for_json(to, stats->warnings.items[i]);
    }
    fputs("]}", to);
}

void stats_print(const struct file_stats *stats)
{
    put_object(message_begin_line(), stats);
    message_end_line();
}

static void set_lock(FILE *file, short type)
{
    (void)fcntl(fileno(file), F_SETLKW, &(struct flock){.l_type = type, .l_whence = SEEK_SET});
}

/* Each line is flushed, so that a run that is killed leaves whole ones. Shards may share the file,
 * and on NFS only a lock keeps their appended lines apart. */
void stats_write(FILE *to, const struct file_stats *stats)
{
    flockfile(to);
    set_lock(to, F_WRLCK);
    put_object(to, stats);
    fputc('\n', to);
    fflush(to);
    set_lock(to, F_UNLCK);
    funlockfile(to);
}
