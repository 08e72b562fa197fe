#include "cli/size.h"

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

/* Rounds side * numerator / denominator to the nearest pixel, or for video to the nearest even
 * one, which every encoder can store. The single division keeps exact halves exact. */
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

static struct size resolve_aspect(struct aspect aspect, const struct media_info *source)
{
    /* The two aspects, brought to a common denominator. */
    const double wanted = (double)aspect.across * source->height * source->aspect_den;
    const double shown = (double)aspect.down * source->width * source->aspect_num;

    struct size size = {source->width, source->height};
    if (shown > wanted)
        size.width = scale_side(source->width, wanted, shown, source->video);
    else
        size.height = scale_side(source->height, shown, wanted, source->video);
    return size;
}

struct size size_resolve(const struct size_request *request, const struct media_info *source)
{
    if (request->aspect.across)
        return resolve_aspect(request->aspect, source);
    return (struct size){
        .width = resolve_length(request->width, source->width, source->video),
        .height = resolve_length(request->height, source->height, source->video),
    };
}
