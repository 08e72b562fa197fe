#include "cli/number.h"

#include <stddef.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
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
    int whole;
    text = number_scan_whole(text, max, &whole);
    if (!text)
        return NULL;
    int64_t value = whole * NUMBER_ONE;
    if (text[0] == '.' && is_digit(text[1])) {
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
