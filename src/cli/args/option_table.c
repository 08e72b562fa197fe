#include "cli/args/option_table.h"

#include <stddef.h>
#include <string.h>

#include "media/io/temporary.h"

static const char *energy_choice(int index)
{
    static const char *const names[] = {"forward", "gradient", NULL};
    return names[index];
}

static const char *temporal_choice(int index)
{
    static const char *const names[] = {"steady", "off", "live", NULL};
    return names[index];
}

static const char *method_choice(int index)
{
    return sc_method_name((enum sc_method)(SC_METHOD_AUTO + index));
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

static const struct value_type flag = {parse_flag, .hash = hash_flag};
static const struct value_type name = {parse_name, .hash = hash_name, .expected = "a name"};
static const struct value_type lengths = {
    parse_lengths, .hash = hash_lengths,
    .expected = "1 to 1000000 pixels, a percentage such as 66%, or a comma list of up to 64",
    .is_list = true};
static const struct value_type slot = {
    parse_slots, .hash = hash_slots,
    .expected = "a size in pixels such as 1080x1350, or a comma list of up to 64", .is_list = true};
static const struct value_type bounds = {parse_bounds, .hash = hash_bounds,
                                         .expected = "a size in pixels such as 1600x1600"};
static const char region_forms[] =
    "a mask file, or WxH+X+Y in pixels or percentages; @START+LENGTH may follow that";
static const struct value_type protected_region = {parse_protect, .hash = hash_regions,
                                                   .expected = region_forms};
static const struct value_type removed_region = {parse_remove, .hash = hash_regions,
                                                 .expected = region_forms};
static const struct value_type importance = {parse_importance, .hash = hash_regions,
                                             .expected = "a grey picture or video file"};
static const struct value_type focus = {
    parse_focus, .hash = hash_focus,
    .expected = "WxH+X+Y or X,Y, in pixels or percentages; @START+LENGTH may follow"};
static const struct value_type fill = {
    parse_fill, .hash = hash_fill,
    .expected = "none, auto, blur, white, black, transparent or '#rrggbb'", .choice = paint_name};
static const struct value_type crop = {parse_crop, .hash = hash_crop,
                                       .expected = "WxH+X+Y in pixels or percentages, or auto"};
static const struct value_type time_span = {
    parse_time, .hash = hash_time,
    .expected = "[START+]LENGTH in seconds or [H:]M:S, such as 5 or 1:30+2.5"};
static const struct value_type shard = {parse_shard, .expected = "K/N, with K from 0 to N-1"};
static const struct value_type aspect = {
    parse_aspects, .hash = hash_aspects,
    .expected = "a ratio such as 4:3, 16/9 or 0.8, or a comma list of up to 64", .is_list = true};
static const struct value_type pixel_count = {parse_pixel_count,
                                              .expected = "a count such as 2000000, 50M or 1.5G"};
static const struct value_type byte_count = {parse_byte_count, .hash = hash_byte_count,
                                             .expected = "a size such as 150000, 200k or 1.5M"};
static const struct value_type rate = {
    parse_rate, .hash = hash_rate,
    .expected = "up to 1000 frames a second, such as 12, 29.97 or 30000/1001"};
static const struct value_type share = {parse_share, .min = 0, .max = 100};
static const struct value_type classic = {.enumerator = SC_LOOK_CLASSIC};
static const struct value_type protect_faces = {.enumerator = SC_FACES_PROTECT};
static const struct value_type ignore_faces = {.enumerator = SC_FACES_IGNORE};
static const struct value_type method = {.choice = method_choice, .enumerator = SC_METHOD_AUTO};
static const struct value_type energy = {.choice = energy_choice, .enumerator = SC_ENERGY_FORWARD};
static const struct value_type temporal = {.choice = temporal_choice,
                                           .enumerator = SC_TEMPORAL_STEADY};
static const struct value_type backend = {.choice = backend_choice, .enumerator = SC_BACKEND_AUTO};
static const struct value_type simd = {.choice = simd_choice, .enumerator = SC_SIMD_AUTO};
static const struct value_type format = {parse_format, .hash = hash_format,
                                         .choice = format_choice};
static const struct value_type quality = {.min = 1, .max = 100};
static const struct value_type crf = {.min = 0, .max = 63};
static const struct value_type threads = {.min = 1, .max = 1024};

#define FIELD(member) .offset = offsetof(struct options, member)

const struct option_spec option_table[] = {
    {"Size", 'w', "width", "N|N%", &lengths, FIELD(size.widths),
     "carve to this width, or to each of a comma list"},
    {"Size", 'h', "height", "N|N%", &lengths, FIELD(size.heights),
     "carve to this height, or to each of a comma list"},
    {"Size", 'a', "aspect", "W:H", &aspect, FIELD(size.aspects),
     "carve the side that is too long for each such shape"},
    {"Size", 's', "size", "WxH", &slot, FIELD(size.slots),
     "carve and scale to exactly this size, or to a list"},
    {"Size", 0, "grow", NULL, &flag, FIELD(size.grow),
     "with -a or -s, lengthen the short side instead"},
    {"Size", 0, "max-size", "WxH", &bounds, FIELD(size.most),
     "last of all, scale down evenly to fit"},

    {"Look", 0, "method", "NAME", &method, FIELD(params.method),
     "seams, warp and fit never crop (default: auto)"},
    {"Look", 0, "fill", "PAINT", &fill, FIELD(fill),
     "margins' paint, or #rrggbb (auto with -a and -s)"},
    {"Look", 0, "zoom", NULL, &flag, FIELD(zoom), "frame the main subject closely"},
    {"Look", 0, "no-split", NULL, &flag, FIELD(no_split), "never split a video into stacked layers",
     MOVING_RESULTS},
    {"Look", 0, "classic", NULL, &classic, FIELD(params.look),
     "the textbook algorithm, whose pixels never change", .is_in_map = true},
    {"Look", 0, "energy", "NAME", &energy, FIELD(params.energy),
     "what a seam costs (default: forward)", SEAMS, .is_in_map = true},
    {"Look", 0, "rigidity", "0..100", &share, FIELD(params.rigidity),
     "lower lets seams bend round subjects; 100 is straight", SEAMS, .is_in_map = true},
    {"Look", 0, "amount", "0..100", &share, FIELD(params.amount),
     "share carved; the rest is scaled (default: 100)", CARVING, .is_in_map = true},
    {"Look", 0, "temporal", "MODE", &temporal, FIELD(params.temporal),
     "keep a video's carving still (default: steady)", MOVING_RESULTS, .is_in_map = true},
    {"Look", 0, "scale-back", NULL, &flag, FIELD(size.scale_back),
     "scale the result back to the input's size"},
    {"Look", 0, "ramp", NULL, &flag, FIELD(ramp), "melt: carve more and more; animates a photo"},

    {"Regions", 0, "focus", "AREA", &focus, FIELD(focus),
     "what it is about: WxH+X+Y or a point X,Y; repeatable"},
    {"Regions", 0, "protect", "REGION", &protected_region, FIELD(regions),
     "keep a mask file's region or WxH+X+Y; repeatable", .is_in_map = true},
    {"Regions", 0, "remove", "REGION", &removed_region, FIELD(regions),
     "take such a region out; needs no size"},
    {"Regions", 0, "importance", "FILE", &importance, FIELD(regions),
     "a grey picture or video, bright on what matters", .is_in_map = true},
    {"Regions", 0, "keep-size", NULL, &flag, FIELD(size.keep),
     "after --remove, keep the input's size"},
    {"Regions", 0, "faces", NULL, &protect_faces, FIELD(params.faces),
     "leave faces untouched while anything else can give", .is_in_map = true},
    {"Regions", 0, "no-faces", NULL, &ignore_faces, FIELD(params.faces), "do not look for faces",
     .is_in_map = true},

    {"Input", 0, "crop", "WxH+X+Y", &crop, FIELD(reading),
     "use only this part; auto trims black bars"},
    {"Input", 0, "time", "[START+]LEN", &time_span, FIELD(reading),
     "use only this much, in seconds or [H:]M:S", ANY_MOTION},
    {"Input", 0, "salvage", NULL, &flag, FIELD(reading.salvage),
     "carve what decodes of a damaged file", ADMISSION},
    {"Input", 0, "max-pixels", "N", &pixel_count, FIELD(reading.max_pixels),
     "refuse larger pictures (default: 500M)", ADMISSION},

    {"Output", 0, "format", "NAME", &format, FIELD(output.format),
     "write this format, whatever the extension"},
    {"Output", 0, "quality", "N", &quality, FIELD(output.quality),
     "photo quality, 1 to 100 (default: the input's)", LOSSY_PHOTOS},
    {"Output", 0, "max-bytes", "N", &byte_count, FIELD(output.max_bytes),
     "the best photo quality that fits, such as 200k", LOSSY_PHOTOS},
    {"Output", 0, "progressive", NULL, &flag, FIELD(output.progressive),
     "write a progressive JPEG or JPEG XL", PROGRESSIVE_FORMATS},
    {"Output", 0, "fps", "N", &rate, FIELD(reading), "frame rate (default: the input's)",
     MOVING_RESULTS},
    {"Output", 0, "codec", "NAME", &name, FIELD(output.codec),
     "video codec (default: the input's, if it fits)", VIDEO_FORMATS},
    {"Output", 0, "crf", "N", &crf, FIELD(output.crf),
     "video quality, lower is better (default: x264's 20)", VIDEO_FORMATS},
    {"Output", 0, "preset", "NAME", &name, FIELD(output.preset),
     "video encoder speed, such as veryfast or slow", VIDEO_FORMATS},
    {"Output", 0, "no-audio", NULL, &flag, FIELD(output.no_audio), "leave out the sound", SOUND},
    {"Output", 0, "strip", NULL, &flag, FIELD(output.strip),
     "leave out metadata, but keep the colours right"},
    {"Output", 0, "strip-private", NULL, &flag, FIELD(output.strip_private),
     "leave out location and serial numbers in place too"},
    {"Output", 0, "keep-private", NULL, &flag, FIELD(keeps_private),
     "keep location and serial numbers in a copy too", METADATA},
    {"Output", 0, "keep-time", NULL, &flag, FIELD(keeps_time),
     "give outputs the input's modification time", NAMED_FILES},
    {"Output", 0, "strict", NULL, &flag, FIELD(output.strict),
     "write no result with a subject cut, lost or deformed", VERDICTS},

    {"Inspect", 0, "report", "FILE", &name, FIELD(report_path),
     "also write a web page of the run, faults first"},
    {"Inspect", 0, "show-energy", "FILE", &name, FIELD(side_outputs[MEDIA_ENERGY]),
     "also write the subject map: bright on what matters"},
    {"Inspect", 0, "show-seams", "FILE", &name, FIELD(side_outputs[MEDIA_SEAMS]),
     "also write what was carved (red, blue) or trimmed"},
    {"Inspect", 0, "save-map", "FILE", &name, FIELD(side_outputs[SAVED_MAP]),
     "also write what was found, for --use-map"},
    {"Inspect", 0, "use-map", "FILE", &name, FIELD(use_map),
     "carve by a saved map, without searching"},

    {"Batch", 'o', NULL, "DEST", &name, FIELD(destination),
     "a folder, or a template with {name} {ext} {w} {h}"},
    {"Batch", 'r', NULL, NULL, &flag, FIELD(recursive),
     "enter subfolders too, and mirror them in DEST"},
    {"Batch", 0, "files-from", "LIST", &name, FIELD(files_from),
     "read input names from a file, or - for standard input"},
    {"Batch", 'u', "update", NULL, &flag, FIELD(update),
     "make only what is missing or out of date"},
    {"Batch", 0, "shard", "K/N", &shard, FIELD(shard), "do part K of N, counting from 0"},
    {"Batch", 'n', "dry-run", NULL, &flag, FIELD(dry_run),
     "list what would be made, and write nothing"},

    {"Machine", 0, "backend", "NAME", &backend, FIELD(params.backend),
     "carve on the CPU, a GPU or both (default: auto)"},
    {"Machine", 0, "simd", "LEVEL", &simd, FIELD(params.simd), "instruction set (default: auto)"},
    {"Machine", 'j', NULL, "N", &threads, FIELD(params.threads),
     "threads (default: one for each CPU)"},

    {"Manners", 'f', "force", NULL, &flag, FIELD(force), "replace existing outputs"},
    {"Manners", 'q', NULL, NULL, &flag, FIELD(quiet), "print errors only"},
    {"Manners", 'v', NULL, NULL, &flag, FIELD(verbose), "say what is done to each file"},
    {"Manners", 0, "stats", NULL, &flag, FIELD(stats),
     "print a JSON line for each file on standard error"},
    {"Manners", 0, "stats-file", "FILE", &name, FIELD(stats_path),
     "write those lines alone, for skipped files too"},
    {"Manners", 0, "version", NULL, &flag, FIELD(version),
     "print the version and what works on this machine"},
    {"Manners", 0, "help", NULL, &flag, FIELD(help), "print this help (also -h alone)"},
    {0},
};

_Static_assert(sizeof option_table / sizeof *option_table <= MAX_OPTIONS, "see options.given");
_Static_assert(sizeof(enum sc_look) == sizeof(int), "enums are stored through int pointers");

struct text value_type_describe(const struct value_type *type)
{
    struct text text = {""};
    if (type->expected)
        text_add(&text, "%s", type->expected);
    else if (!type->choice)
        text_add(&text, "a whole number from %d to %d", type->min, type->max);
    else
        for (int i = 0; type->choice(i); i++)
            text_add(&text, "%s%s", !i ? "" : type->choice(i + 1) ? ", " : " or ", type->choice(i));
    return text;
}

bool option_store(const struct option_spec *spec, const char *value, struct options *options)
{
    const struct value_type *type = spec->type;
    void *field = (char *)options + spec->offset;
    if (type->parse)
        return type->parse(value, field);
    if (type->max)
        return number_parse(value, type->min, type->max, field);
    int index = 0;
    while (value && type->choice(index) && strcmp(type->choice(index), value) != 0)
        index++;
    *(int *)field = type->enumerator + index;
    return !value || type->choice(index);
}

uint32_t option_hash(const struct option_spec *spec, const struct options *options)
{
    const struct value_type *type = spec->type;
    const void *field = (const char *)options + spec->offset;
    if (type->hash)
        return hash_with(name_hash(spec->name), type->hash(field));
    const int value = *(const int *)field;
    return spec->placeholder || value == type->enumerator ? hash_with(name_hash(spec->name), value)
                                                          : 0;
}
