#include "cli/size.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "cli/number.h"

enum { MAX_PERCENT = 1000000, MAX_ASPECT_TERM = SC_MAX_SIDE };

bool size_parse_length(const char *text, struct length *out)
{
    int pixels;
    if (number_parse(text, 1, SC_MAX_SIDE, &pixels)) {
        *out = (struct length){LENGTH_PIXELS, pixels};
        return true;
    }
    int64_t percent;
    const char *rest = number_scan_fixed(text, MAX_PERCENT, &percent);
    if (!rest || strcmp(rest, "%") != 0 || percent == 0)
        return false;
    *out = (struct length){LENGTH_PERCENT, percent};
    return true;
}

bool size_parse_aspect(const char *text, struct aspect *out)
{
    struct aspect aspect;
    const char *rest = number_scan_fixed(text, MAX_ASPECT_TERM, &aspect.across);
    if (!rest || *rest != ':')
        return false;
    rest = number_scan_fixed(rest + 1, MAX_ASPECT_TERM, &aspect.down);
    if (!rest || *rest || !aspect.across || !aspect.down)
        return false;
    *out = aspect;
    return true;
}

bool size_parse_count(const char *text, int64_t *out)
{
    int64_t millionths;
    const char *unit = number_scan_fixed(text, INT_MAX, &millionths);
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

/* Rounds side * numerator / denominator to the nearest pixel, or to the nearest even one. The
 * single division keeps exact halves exact. */
static int64_t scale_side(int side, double numerator, double denominator, bool even)
{
    if (numerator == denominator)
        return side;
    const int step = even && side > 1 ? 2 : 1;
    const int64_t steps = llround(side * numerator / (denominator * step));
    return (steps > 0 ? steps : 1) * step;
}

static int64_t resolve_length(struct length length, int side, bool even)
{
    switch (length.unit) {
    case LENGTH_PIXELS:
        return length.value;
    case LENGTH_PERCENT:
        return scale_side(side, (double)length.value, 100.0 * NUMBER_ONE, even);
    default:
        return side;
    }
}

static struct size resolve_aspect(struct aspect aspect, const struct media_info *source, bool even)
{
    /* The two aspects, brought to a common denominator. */
    const double wanted = (double)aspect.across * source->height * source->aspect_den;
    const double shown = (double)aspect.down * source->width * source->aspect_num;

    struct size size = {source->width, source->height};
    if (shown > wanted)
        size.width = scale_side(source->width, wanted, shown, even);
    else
        size.height = scale_side(source->height, shown, wanted, even);
    return size;
}

struct size size_resolve(const struct size_request *request, const struct media_info *source,
                         bool even)
{
    if (request->aspect.across)
        return resolve_aspect(request->aspect, source, even);
    return (struct size){
        .width = resolve_length(request->width, source->width, even),
        .height = resolve_length(request->height, source->height, even),
    };
}
