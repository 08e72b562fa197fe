#include "media/metadata/private.h"

#include <ctype.h>
#include <string.h>

enum { MAX_LETTERS = 127 };

bool name_is_private(const char *name, size_t length)
{
    static const char *const anywhere[] = {
        "gps",       "location",    "latitude",     "longitude", "longtitude" /* DJI's */,
        "altitude",  "coordinates", "geotag",       "serial",    "owner",
        "makernote", "uniqueid",    "hostcomputer", NULL};
    /* Only as the whole name, so that the address in a credit stays. */
    static const char *const whole[] = {"city",        "state",       "provincestate", "country",
                                        "countrycode", "countryname", "worldregion",   "place",
                                        "xyz",         "camerasn",    "lenssn",        NULL};
    char letters[MAX_LETTERS + 1];
    size_t count = 0, local = 0;
    for (size_t i = 0; i < length && count < MAX_LETTERS; i++) {
        if (isalpha((unsigned char)name[i]))
            letters[count++] = (char)tolower((unsigned char)name[i]);
        else if (name[i] == ':' || name[i] == '.')
            local = count;
    }
    letters[count] = '\0';
    /* The owner of the rights is a credit. */
    if (strstr(letters, "rights") || strstr(letters, "copyright"))
        return false;
    for (const char *const *word = anywhere; *word; word++)
        if (strstr(letters, *word))
            return true;
    for (const char *const *word = whole; *word; word++)
        if (!strcmp(letters + local, *word))
            return true;
    return false;
}
