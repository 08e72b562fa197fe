#include "cli/number.h"

#include <limits.h>
#include <stddef.h>

enum { MAX_TIME_TERM = 100000000, MAX_TIME_TERMS = 3 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool starts_with_decimals(const char *text)
{
    return text[0] == '.' && is_digit(text[1]);
}

const char *number_scan_whole(const char *text, int max, int *out)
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

const char *number_scan_fixed(const char *text, int max, int64_t *millionths)
{
    int whole = 0;
    if (!starts_with_decimals(text) && !(text = number_scan_whole(text, max, &whole)))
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
    const char *rest = number_scan_whole(text, max, out);
    return rest && !*rest && *out >= min;
}

bool number_parse_count(const char *text, int64_t *out)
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

const char *number_scan_time(const char *text, int64_t *microseconds)
{
    *microseconds = 0;
    for (int i = 0; i < MAX_TIME_TERMS; i++, text++) {
        int64_t term;
        text = number_scan_fixed(text, MAX_TIME_TERM, &term);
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
