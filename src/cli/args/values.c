#include "cli/args/values.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TIME_TERM = 100000000, MAX_TIME_TERMS = 3, MAX_RATE = 1000, MAX_RATE_TERM = 1000000 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool starts_with_decimals(const char *text)
{
    return text[0] == '.' && is_digit(text[1]);
}

/* Each scan_ function reads from the start of `text` and returns what follows, or NULL. */
static const char *scan_whole(const char *text, int max, int *out)
{
    if (!is_digit(*text))
        return NULL;
    int64_t value = 0;
    for (; is_digit(*text); text++) {
        value = value * 10 + (*text - '0');
        if (value > max)
            return NULL;
    }
    *out = (int)value;
    return text;
}

/* Decimals past the sixth are dropped, and ".5" is "0.5". */
static const char *scan_fixed(const char *text, int max, int64_t *millionths)
{
    int whole = 0;
    if (!starts_with_decimals(text) && !(text = scan_whole(text, max, &whole)))
        return NULL;
    int64_t value = whole * NUMBER_ONE;
    if (starts_with_decimals(text)) {
        int64_t place = NUMBER_ONE;
        for (text++; is_digit(*text); text++) {
            place /= 10;
            value += (*text - '0') * place;
        }
    }
    if (value > max * NUMBER_ONE)
        return NULL;
    *millionths = value;
    return text;
}

bool number_parse(const char *text, int min, int max, int *out)
{
    const char *rest = scan_whole(text, max, out);
    return rest && !*rest && *out >= min;
}

bool parse_flag(const char *text, void *field)
{
    (void)text;
    *(bool *)field = true;
    return true;
}

bool parse_name(const char *text, void *field)
{
    *(const char **)field = text;
    return *text != '\0';
}

bool parse_format(const char *text, void *field)
{
    const struct media_format **format = field;
    *format = media_format_by_name(text);
    return *format != NULL;
}

/* Stores 0 as SC_ZERO, because 0 in a field of sc_params asks for the default. */
bool parse_share(const char *text, void *field)
{
    int share = 0;
    const bool is_valid = number_parse(text, 0, 100, &share);
    *(int *)field = share ? share : SC_ZERO;
    return is_valid;
}

bool parse_shard(const char *text, void *field)
{
    struct shard *shard = field;
    text = scan_whole(text, INT_MAX - 1, &shard->index);
    return text && *text == '/' && number_parse(text + 1, shard->index + 1, INT_MAX, &shard->count);
}

bool parse_pixel_count(const char *text, void *field)
{
    int64_t millionths, *out = field;
    const char *unit = scan_fixed(text, INT_MAX, &millionths);
    if (!unit || (*unit && unit[1]))
        return false;
    if (!*unit && millionths % NUMBER_ONE == 0)
        *out = millionths / NUMBER_ONE;
    else if (*unit == 'M' || *unit == 'G')
        *out = millionths * (*unit == 'G' ? 1000 : 1);
    else
        return false;
    return *out > 0;
}

/* The units are powers of 1000, and a B may follow. */
bool parse_byte_count(const char *text, void *field)
{
    int64_t millionths, unit = 1, *out = field;
    if (!(text = scan_fixed(text, INT_MAX, &millionths)))
        return false;
    if (*text && strchr("kKmM", *text))
        unit = strchr("kK", *text++) ? 1000 : 1000000;
    *out = millionths / (NUMBER_ONE / unit);
    return (!*text || !strcmp(text, "B")) && *out > 0 && (unit > 1 || millionths % NUMBER_ONE == 0);
}

/* Gives the fraction in lowest terms. */
bool parse_rate(const char *text, void *field)
{
    struct media_reading *reading = field;
    int64_t frames, seconds = NUMBER_ONE;
    text = scan_fixed(text, MAX_RATE_TERM, &frames);
    if (text && *text == '/')
        text = scan_fixed(text + 1, MAX_RATE_TERM, &seconds);
    if (!text || *text || !frames || frames > MAX_RATE * seconds || seconds > MAX_RATE * frames)
        return false;
    int64_t divisor = frames;
    for (int64_t rest = seconds, next; rest; divisor = rest, rest = next)
        next = divisor % rest;
    reading->fps_num = (int)(frames / divisor);
    reading->fps_den = (int)(seconds / divisor);
    return frames / divisor <= INT_MAX && seconds / divisor <= INT_MAX;
}

/* "90", "2.5", "1:30" or "1:02:03.5". */
static const char *scan_time(const char *text, int64_t *microseconds)
{
    *microseconds = 0;
    for (int i = 0; i < MAX_TIME_TERMS; i++, text++) {
        int64_t term;
        text = scan_fixed(text, MAX_TIME_TERM, &term);
        if (!text || (i > 0 && term >= 60 * NUMBER_ONE))
            return NULL;
        *microseconds = *microseconds * 60 + term;
        if (*text != ':')
            return text;
        if (term % NUMBER_ONE)
            return NULL;
    }
    return NULL;
}

bool span_parse(const char *text, struct media_span *out)
{
    *out = (struct media_span){0, INT64_MAX};
    if (strchr(text, '+')) {
        text = scan_time(text, &out->start_us);
        if (!text || *text++ != '+')
            return false;
        if (!*text)
            return true;
    }
    int64_t length_us;
    text = scan_time(text, &length_us);
    out->end_us = out->start_us + length_us;
    return text && !*text && length_us > 0;
}

bool parse_time(const char *text, void *field)
{
    struct media_reading *reading = field;
    struct media_span span;
    const bool is_valid = span_parse(text, &span);
    reading->start_us = span.start_us;
    reading->length_us = span.end_us == INT64_MAX ? 0 : span.end_us - span.start_us;
    return is_valid;
}

enum { MAX_SIZE_PERCENT = 1000000, MAX_RECT_PERCENT = 100, MAX_ASPECT_TERM = SC_MAX_SIDE };

static const char *scan_length(const char *text, int max_percent, struct media_length *out)
{
    out->is_percentage = text[strspn(text, "0123456789.")] == '%';
    if (out->is_percentage) {
        text = scan_fixed(text, max_percent, &out->value);
        return text && *text == '%' ? text + 1 : NULL;
    }
    int pixels = 0;
    text = scan_whole(text, SC_MAX_SIDE, &pixels);
    out->value = pixels;
    return text;
}

bool parse_lengths(const char *text, void *field)
{
    struct length_list *out = field;
    for (out->count = 0; out->count < SC_MOST_SIZES; text++) {
        struct media_length *length = &out->items[out->count++];
        text = scan_length(text, MAX_SIZE_PERCENT, length);
        if (!text || !length->value)
            return false;
        if (*text != ',')
            return !*text;
    }
    return false;
}

static const char *scan_aspect(const char *text, struct size *out)
{
    out->height = NUMBER_ONE;
    text = scan_fixed(text, MAX_ASPECT_TERM, &out->width);
    return text && (*text == ':' || *text == '/')
               ? scan_fixed(text + 1, MAX_ASPECT_TERM, &out->height)
               : text;
}

static const char *scan_size(const char *text, struct size *out)
{
    int width = 0, height = 0;
    text = scan_whole(text, SC_MAX_SIDE, &width);
    text = text && *text == 'x' ? scan_whole(text + 1, SC_MAX_SIDE, &height) : NULL;
    *out = (struct size){width, height};
    return text;
}

static bool parse_shapes(const char *text, const char *(*scan)(const char *, struct size *),
                         struct shape_list *out)
{
    for (out->count = 0; out->count < SC_MOST_SIZES; text++) {
        struct size *shape = &out->items[out->count++];
        if (!(text = scan(text, shape)) || !shape->width || !shape->height)
            return false;
        if (*text != ',')
            return !*text;
    }
    return false;
}

bool parse_aspects(const char *text, void *field)
{
    return parse_shapes(text, scan_aspect, field);
}

bool parse_slots(const char *text, void *field)
{
    return parse_shapes(text, scan_size, field);
}

bool parse_bounds(const char *text, void *field)
{
    struct size *size = field;
    text = scan_size(text, size);
    return text && !*text && size->width && size->height;
}

static const char *scan_rect(const char *text, struct media_rect *out)
{
    struct media_length *const terms[] = {&out->width, &out->height, &out->x};
    static const char endings[] = {'x', '+', '+'};
    for (size_t i = 0; i < sizeof endings; i++) {
        text = scan_length(text, MAX_RECT_PERCENT, terms[i]);
        if (!text || *text++ != endings[i])
            return NULL;
    }
    return out->width.value && out->height.value ? scan_length(text, MAX_RECT_PERCENT, &out->y)
                                                 : NULL;
}

/* A point has no width or height. */
static const char *scan_rect_or_point(const char *text, struct media_rect *out)
{
    const char *rest = scan_rect(text, out);
    if (rest)
        return rest;
    *out = (struct media_rect){0};
    text = scan_length(text, MAX_RECT_PERCENT, &out->x);
    return text && *text == ',' ? scan_length(text + 1, MAX_RECT_PERCENT, &out->y) : NULL;
}

bool parse_crop(const char *text, void *field)
{
    struct media_reading *reading = field;
    reading->crop = strcmp(text, "auto") == 0 ? MEDIA_CROP_BARS : MEDIA_CROP_RECT;
    text = scan_rect(text, &reading->crop_rect);
    return reading->crop == MEDIA_CROP_BARS || (text && !*text);
}

bool parse_focus(const char *text, void *field)
{
    struct focus_list *list = field;
    struct focus_area area = {0};
    text = scan_rect_or_point(text, &area.rect);
    if (!text || (*text == '@' ? !span_parse(text + 1, &area.span) : *text))
        return false;
    if (list->count < SC_MOST_FOCUSES)
        list->items[list->count] = area;
    list->count++;
    return true;
}

static bool add_region(struct region_list *regions, const char *text, enum mask_use use)
{
    struct media_region region = {.use = use};
    const char *rest = scan_rect_or_point(text, &region.rect);
    const bool has_time = rest && *rest == '@';
    /* A badly written rectangle is wrong usage, and not the name of a file. */
    const bool resembles_rect = strpbrk(text, "x,") && !text[strspn(text, "0123456789.%x+-,")];
    if (use == MASK_IMPORTANCE || !(has_time || resembles_rect))
        region = (struct media_region){.mask_path = text, .use = use};
    else if (!rest || !region.rect.width.value ||
             (has_time ? !span_parse(rest + 1, &region.span) : *rest))
        return false;

    /* Unlike regions, importance files do not add up: the last one given wins. */
    const int earlier = use == MASK_IMPORTANCE ? region_list_find(regions, use) : -1;
    const int index = earlier >= 0 ? earlier : regions->count++;
    if (index < MAX_REGIONS)
        regions->items[index] = region;
    return *text && !media_is_standard_stream(text);
}

bool parse_protect(const char *text, void *field)
{
    return add_region(field, text, MASK_PROTECT);
}

bool parse_remove(const char *text, void *field)
{
    return add_region(field, text, MASK_REMOVE);
}

bool parse_importance(const char *text, void *field)
{
    return add_region(field, text, MASK_IMPORTANCE);
}

static const struct {
    const char *name;
    enum sc_fill kind;
    uint32_t colour;
} paints[] = {
    {"none", .kind = SC_FILL_NONE},
    {"auto", .kind = SC_FILL_AUTO},
    {"blur", .kind = SC_FILL_BLUR},
    {"white", .kind = SC_FILL_COLOUR, .colour = MEDIA_WHITE},
    {"black", .kind = SC_FILL_COLOUR, .colour = 0},
    {"transparent", .kind = SC_FILL_TRANSPARENT},
    {0},
};

const char *paint_name(int index)
{
    return paints[index].name;
}

bool parse_fill(const char *text, void *field)
{
    enum { DIGITS = 6 };
    struct fill_option *fill = field;
    if (*text == '#') {
        *fill = (struct fill_option){true, SC_FILL_COLOUR, (uint32_t)strtoul(++text, NULL, 16)};
        return strspn(text, "0123456789abcdefABCDEF") == DIGITS && !text[DIGITS];
    }
    int i = 0;
    while (paints[i].name && strcmp(paints[i].name, text) != 0)
        i++;
    *fill = (struct fill_option){true, paints[i].kind, paints[i].colour};
    return paints[i].name != NULL;
}
