#include "cli/option_table.h"

#include <stdio.h>
#include <string.h>

#include "cli/number.h"
#include "cli/options.h"

static const char *energy_choice(int index)
{
    static const char *const names[] = {"forward", "gradient", NULL};
    return names[index];
}

static const char *temporal_choice(int index)
{
    static const char *const names[] = {"steady", "off", NULL};
    return names[index];
}

static const char *backend_choice(int index)
{
    return sc_backend_name((enum sc_backend_id)index);
}

static const char *simd_choice(int index)
{
    return sc_simd_name((enum sc_simd)index);
}

static const char *format_choice(int index)
{
    const struct media_format *format = media_format_at(index);
    return format ? format->name : NULL;
}

static int find_choice(const struct value_type *type, const char *text)
{
    for (int i = 0; type->choice(i); i++)
        if (strcmp(type->choice(i), text) == 0)
            return i;
    return -1;
}

static bool parse_flag(const struct value_type *type, const char *text, void *field)
{
    (void)type, (void)text;
    *(bool *)field = true;
    return true;
}

static bool parse_name(const struct value_type *type, const char *text, void *field)
{
    (void)type;
    *(const char **)field = text;
    return *text != '\0';
}

static bool parse_whole(const struct value_type *type, const char *text, void *field)
{
    return number_parse(text, type->min, type->max, field);
}

static bool parse_length(const struct value_type *type, const char *text, void *field)
{
    (void)type;
    return size_parse_length(text, field);
}

static bool parse_pixel_count(const struct value_type *type, const char *text, void *field)
{
    (void)type;
    return size_parse_count(text, field);
}

static bool parse_aspect(const struct value_type *type, const char *text, void *field)
{
    (void)type;
    return size_parse_aspect(text, field);
}

/* For a field of sc_params in which 0 would ask for the default. */
static bool parse_share(const struct value_type *type, const char *text, void *field)
{
    int *share = field;
    if (!parse_whole(type, text, share))
        return false;
    if (*share == 0)
        *share = SC_ZERO;
    return true;
}

_Static_assert(sizeof(enum sc_look) == sizeof(int), "enums are stored through int pointers");

static bool parse_enum(const struct value_type *type, const char *text, void *field)
{
    const int index = text ? find_choice(type, text) : 0;
    if (index >= 0)
        *(int *)field = type->enumerator + index;
    return index >= 0;
}

static bool parse_format(const struct value_type *type, const char *text, void *field)
{
    (void)type;
    const struct media_format *format = media_format_by_name(text);
    *(const struct media_format **)field = format;
    return format != NULL;
}

static const struct value_type flag = {.parse = parse_flag};
static const struct value_type name = {parse_name, .expected = "a name"};
static const struct value_type length = {
    parse_length, .expected = "1 to 1000000 pixels, or a percentage such as 66%"};
static const struct value_type aspect = {parse_aspect, .expected = "a ratio such as 4:3 or 2.39:1"};
static const struct value_type pixel_count = {parse_pixel_count,
                                              .expected = "a count such as 2000000, 50M or 1.5G"};
static const struct value_type share = {parse_share, .min = 0, .max = 100};
static const struct value_type classic = {parse_enum, .enumerator = SC_LOOK_CLASSIC};
static const struct value_type protect_faces = {parse_enum, .enumerator = SC_FACES_PROTECT};
static const struct value_type ignore_faces = {parse_enum, .enumerator = SC_FACES_IGNORE};
static const struct value_type energy = {parse_enum, .choice = energy_choice,
                                         .enumerator = SC_ENERGY_FORWARD};
static const struct value_type temporal = {parse_enum, .choice = temporal_choice,
                                           .enumerator = SC_TEMPORAL_STEADY};
static const struct value_type backend = {parse_enum, .choice = backend_choice,
                                          .enumerator = SC_BACKEND_AUTO};
static const struct value_type simd = {parse_enum, .choice = simd_choice,
                                       .enumerator = SC_SIMD_AUTO};
static const struct value_type format = {parse_format, .choice = format_choice};
static const struct value_type quality = {parse_whole, .min = 1, .max = 100};
static const struct value_type crf = {parse_whole, .min = 0, .max = 63};
static const struct value_type threads = {parse_whole, .min = 1, .max = 1024};

#define FIELD(member) offsetof(struct options, member)

const struct option_spec option_table[] = {
    {"Size", 'w', "width", "N|N%", &length, FIELD(size.width), "carve to this width"},
    {"Size", 'h', "height", "N|N%", &length, FIELD(size.height), "carve to this height"},
    {"Size", 'a', "aspect", "W:H", &aspect, FIELD(size.aspect),
     "carve the side that is too long for this shape"},

    {"Look", 0, "classic", NULL, &classic, FIELD(params.look),
     "the textbook algorithm, whose pixels never change"},
    {"Look", 0, "energy", "NAME", &energy, FIELD(params.energy),
     "what a seam costs (default: forward)"},
    {"Look", 0, "rigidity", "0..100", &share, FIELD(params.rigidity),
     "lower lets seams bend round subjects (default: 100)"},
    {"Look", 0, "amount", "0..100", &share, FIELD(params.amount),
     "share carved; the rest is scaled (default: 100)"},
    {"Look", 0, "temporal", "MODE", &temporal, FIELD(params.temporal),
     "keep a video's carving still (default: steady)"},

    {"Regions", 0, "faces", NULL, &protect_faces, FIELD(params.faces),
     "leave faces untouched while anything else can give"},
    {"Regions", 0, "no-faces", NULL, &ignore_faces, FIELD(params.faces), "do not look for faces"},

    {"Input", 0, "salvage", NULL, &flag, FIELD(reading.salvage),
     "carve what decodes of a damaged file"},
    {"Input", 0, "max-pixels", "N", &pixel_count, FIELD(reading.max_pixels),
     "refuse larger pictures (default: 500M)"},

    {"Output", 0, "format", "NAME", &format, FIELD(output.format),
     "write this format, whatever the extension"},
    {"Output", 0, "quality", "N", &quality, FIELD(output.quality),
     "photo quality, 1 to 100 (default: the input's)"},
    {"Output", 0, "codec", "NAME", &name, FIELD(output.codec),
     "video codec (default: the input's, if it fits)"},
    {"Output", 0, "crf", "N", &crf, FIELD(output.crf),
     "video quality, lower is better (default: x264's 20)"},
    {"Output", 0, "preset", "NAME", &name, FIELD(output.preset),
     "video encoder speed, such as veryfast or slow"},
    {"Output", 0, "no-audio", NULL, &flag, FIELD(output.no_audio), "leave out the sound"},
    {"Output", 0, "strip", NULL, &flag, FIELD(output.strip),
     "leave out metadata, but keep the colours right"},

    {"Inspect", 0, "show-energy", "FILE", &name, FIELD(view_paths[MEDIA_ENERGY]),
     "also write what counts as important, in bright"},
    {"Inspect", 0, "show-seams", "FILE", &name, FIELD(view_paths[MEDIA_SEAMS]),
     "also write what width (red) and height (blue) lost"},

    {"Batch", 'o', NULL, "DIR", &name, FIELD(destination), "carve every input into this folder"},

    {"Machine", 0, "backend", "NAME", &backend, FIELD(params.backend),
     "carve on the CPU, a GPU or both (default: auto)"},
    {"Machine", 0, "simd", "LEVEL", &simd, FIELD(params.simd), "instruction set (default: auto)"},
    {"Machine", 'j', NULL, "N", &threads, FIELD(params.threads),
     "threads (default: one for each CPU)"},

    {"Manners", 'f', "force", NULL, &flag, FIELD(output.overwrite), "replace existing outputs"},
    {"Manners", 'q', NULL, NULL, &flag, FIELD(quiet), "print errors only"},
    {"Manners", 'v', NULL, NULL, &flag, FIELD(verbose), "say what is done to each file"},
    {"Manners", 0, "stats", NULL, &flag, FIELD(stats),
     "print a JSON line for each file on standard error"},
    {"Manners", 0, "version", NULL, &flag, FIELD(version),
     "print the version and what works on this machine"},
    {"Manners", 0, "help", NULL, &flag, FIELD(help), "print this help (also -h alone)"},
    {0},
};

void value_type_describe(const struct value_type *type, char *text, size_t size)
{
    if (type->expected) {
        snprintf(text, size, "%s", type->expected);
    } else if (type->choice) {
        size_t used = (size_t)snprintf(text, size, "%s", type->choice(0));
        for (int i = 1; type->choice(i) && used < size; i++)
            used += (size_t)snprintf(text + used, size - used, "%s%s",
                                     type->choice(i + 1) ? ", " : " or ", type->choice(i));
    } else {
        snprintf(text, size, "a whole number from %d to %d", type->min, type->max);
    }
}
