#include "media/modules/ffmpeg/output/position.h"

#include <pthread.h>
#include <regex.h>
#include <stdlib.h>

static regex_t telemetry;
static bool is_compiled;

static void compile(void)
{
    static const char pattern[] =
        "[0-9]\\.[0-9]{4,}[^0-9]{1,32}[0-9]{1,3}\\.[0-9]{4}" /* 48.8584, 2.2945 */
        "|[0-9]° ?[0-9.]+'[^°]{1,24}°"                       /* 48°51'30"N 2°17'40"E */
        "|[0-9]\\.[0-9]+,[ns],[0-9]"                         /* NMEA: 4851.504,N,00217.670,E */
        "|(^|[^a-z])(gps|lat|lon|lng|(lat|longt?)itude)[^a-z0-9]{0,4}([nsew]:? ?)?[0-9]+[.,][0-9]"
        "|(^|[^a-z])(serial( number)?|s/?n) ?[:=]";
    is_compiled = !regcomp(&telemetry, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB);
}

bool text_tells_position(const void *bytes, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile);
    const char *given = bytes;
    char *text = calloc(size + 1, 1);
    /* Zeros come from UTF-16 and MP4's lengths. ASS has coordinates of its own in {\overrides}. */
    bool in_override = false;
    for (size_t at = 0, length = 0; text && at < size; at++) {
        in_override |= given[at] == '{' && at + 1 < size && given[at + 1] == '\\';
        if (given[at] && !in_override)
            text[length++] = given[at];
        in_override &= given[at] != '}';
    }
    const bool tells =
        !text || !is_compiled || regexec(&telemetry, text, 0, NULL, 0) != REG_NOMATCH;
    free(text);
    return tells;
}
