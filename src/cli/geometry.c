#include "cli/geometry.h"

#include <string.h>

#include "cli/number.h"

enum { MAX_SIZE_PERCENT = 1000000, MAX_RECT_PERCENT = 100, MAX_ASPECT_TERM = SC_MAX_SIDE };

/* Returns what follows the length, or NULL if there is none. */
static const char *scan_length(const char *text, int max_percent, struct media_length *out)
{
    const char *rest = number_scan_fixed(text, max_percent, &out->value);
    out->is_percentage = rest && *rest == '%';
    if (out->is_percentage)
        return rest + 1;
    int pixels = 0;
    rest = number_scan_whole(text, SC_MAX_SIDE, &pixels);
    out->value = pixels;
    return rest;
}

bool geometry_parse_lengths(const char *text, struct length_list *out)
{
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

bool geometry_parse_aspect(const char *text, struct aspect *out)
{
    text = number_scan_fixed(text, MAX_ASPECT_TERM, &out->across);
    if (!text || *text != ':')
        return false;
    text = number_scan_fixed(text + 1, MAX_ASPECT_TERM, &out->down);
    return text && !*text && out->across && out->down;
}

bool geometry_parse_size(const char *text, struct size *out)
{
    int width, height;
    text = number_scan_whole(text, SC_MAX_SIDE, &width);
    if (!text || !width || *text != 'x' || !number_parse(text + 1, 1, SC_MAX_SIDE, &height))
        return false;
    *out = (struct size){width, height};
    return true;
}

bool geometry_parse_rect(const char *text, struct media_rect *out)
{
    struct media_length *const terms[] = {&out->width, &out->height, &out->x, &out->y};
    static const char endings[] = {'x', '+', '+', '\0'};
    for (size_t i = 0; i < sizeof endings; i++) {
        text = scan_length(text, MAX_RECT_PERCENT, terms[i]);
        if (!text || *text++ != endings[i])
            return false;
    }
    return out->width.value && out->height.value;
}

bool geometry_resembles_rect(const char *text)
{
    return strpbrk(text, "x,") && !text[strspn(text, "0123456789.%x+-,")];
}
