#include "cli/args/hints.h"

#include <ctype.h>
#include <string.h>

#include "cli/args/option_table.h"

enum { LONGEST_WORD = 24, SHORTEST_GUESS = 3 };

static const struct {
    const char *words; /* each has a space on both sides */
    const char *hint;
} foreign_options[] = {
    {" resize scale thumbnail geometry extent sample liquid-rescale fit ",
     "use -s WxH for an exact size, -w or -h for one side, or --max-size WxH to scale down"},
    {" gravity smartcrop position ",
     "the subject is found for you; steer it with --protect REGION, or cut with --crop"},
    {" ss t to start end duration ", "use --time START+LENGTH"},
    {" y overwrite ", "use -f to replace outputs"},
    {" i input ", "name the files without an option: seamcarve [options] IN OUT"},
    {" output outdir path ", "use IN OUT for one file, or -o DEST for several"},
    {" Q qscale q:v ", "use --quality N for a photo, or --crf N for a video"},
    {" c c:v vcodec codec:v ", "use --codec NAME"},
    {" b:v bitrate ", "use --crf N"},
    {" an ", "use --no-audio"},
    {" framerate rate delay ", "use --fps N"},
    {" ratio ", "use -a W:H"},
    {" interlace ", "use --progressive"},
    {" map_metadata ", "use --strip or --strip-private"},
    {" trim ", "use --crop auto"},
    {" mask ", "use --protect FILE or --remove FILE"},
    {" threads jobs ", "use -j N"},
    {" recursive ", "use -r"},
    {" quiet ", "use -q"},
    {" verbose ", "use -v"},
};

const char *hint_for_foreign_option(const char *word)
{
    struct text spaced = {""};
    text_add(&spaced, " %s ", word);
    for (size_t i = 0; i < sizeof foreign_options / sizeof *foreign_options; i++)
        if (!strchr(word, ' ') && strstr(foreign_options[i].words, spaced.chars))
            return foreign_options[i].hint;
    return NULL;
}

/* Counts the letters to add, drop, change or swap to turn `word` into `name`. */
static int edit_distance(const char *word, int length, const char *name)
{
    const int name_length = sc_min((int)strlen(name), LONGEST_WORD);
    int edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (int i = 0; i <= length; i++)
        for (int k = 0; k <= name_length; k++) {
            if (!i || !k) {
                edits[i][k] = i + k;
                continue;
            }
            const bool differs = tolower((unsigned char)word[i - 1]) != name[k - 1];
            edits[i][k] =
                sc_min(edits[i - 1][k - 1] + differs, sc_min(edits[i - 1][k], edits[i][k - 1]) + 1);
            if (i > 1 && k > 1 && word[i - 1] == name[k - 2] && word[i - 2] == name[k - 1])
                edits[i][k] = sc_min(edits[i][k], edits[i - 2][k - 2] + 1);
        }
    return edits[length][name_length];
}

const char *hint_nearest_option(const char *word)
{
    const size_t length = strlen(word);
    if (length < SHORTEST_GUESS || length > LONGEST_WORD)
        return NULL;
    const char *best = NULL;
    int least = 2 + (int)length / 7;
    for (const struct option_spec *spec = option_table; spec->group; spec++) {
        if (!spec->name)
            continue;
        const int edits =
            strncmp(spec->name, word, length) ? edit_distance(word, (int)length, spec->name) : 1;
        if (edits < least) {
            least = edits;
            best = spec->name;
        }
    }
    return best;
}
