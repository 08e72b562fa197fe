/* Not getopt_long(): it keeps global state, and accepts abbreviations that a later option would
 * make ambiguous in someone's script. */
#include "cli/args/parse.h"

#include <string.h>

#include "cli/args/hints.h"
#include "cli/args/option_table.h"

enum { SHORTEST_WORD = 4 };

struct parser {
    struct options *options;
    char **next, **end; /* the arguments not yet read */
    struct usage_error *error;
};

/* `value` is one written in the same argument as the option, or NULL. */
static bool apply(struct parser *parser, const struct option_spec *spec, const char *spelling,
                  const char *value)
{
    struct options *options = parser->options;
    if (!spec->placeholder && value)
        return usage_refuse(parser->error, "%s takes no value", spelling);
    if (spec->placeholder && !value) {
        if (parser->next == parser->end)
            return usage_refuse(parser->error, "%s needs a value (%s)", spelling,
                                spec->placeholder);
        value = *parser->next++;
    }
    if (spec->type->is_list && options->given[spec - option_table])
        snprintf(options->warning, sizeof options->warning,
                 "only the last -%c counts; for several sizes, give a comma list", spec->letter);
    options->given[spec - option_table] = true;
    return option_store(spec, value, options) ||
           usage_refuse(parser->error, "%s '%.100s': expected %s", spelling, value,
                        value_type_describe(spec->type).chars);
}

static const struct option_spec *find_option(const char *name)
{
    for (const struct option_spec *spec = option_table; spec->group; spec++)
        if (spec->name && strcmp(spec->name, name) == 0)
            return spec;
    return NULL;
}

/* `word` is `spelling` without its dashes. */
static bool refuse_unknown(struct usage_error *error, const char *spelling, const char *word)
{
    const char *hint = hint_for_foreign_option(word);
    const char *meant = find_option(word) ? word : hint_nearest_option(word);
    if (meant && !hint)
        return usage_refuse(error, "unknown option %s; did you mean --%s?", spelling, meant);
    return usage_refuse(error, "unknown option %s; %s", spelling, hint ? hint : "see --help");
}

/* --name, --name VALUE or --name=VALUE */
static bool parse_long(struct parser *parser, const char *argument)
{
    const size_t length = strcspn(argument, "=");
    char spelling[64];
    snprintf(spelling, sizeof spelling, "%.*s", (int)length, argument);
    const struct option_spec *spec = find_option(spelling + 2);
    return spec ? apply(parser, spec, spelling, argument[length] ? argument + length + 1 : NULL)
                : refuse_unknown(parser->error, spelling, spelling + 2);
}

/* -f, -fq, -w VALUE or -fwVALUE */
static bool parse_letters(struct parser *parser, const char *argument)
{
    for (const char *letter = argument + 1; *letter; letter++) {
        const char spelling[] = {'-', *letter, '\0'};
        const struct option_spec *spec = option_table;
        while (spec->group && spec->letter != *letter)
            spec++;
        if (!spec->group)
            return usage_refuse(parser->error, "unknown option %s; see --help", spelling);
        if (spec->placeholder)
            return apply(parser, spec, spelling, letter[1] ? letter + 1 : NULL);
        if (!apply(parser, spec, spelling, NULL))
            return false;
    }
    return true;
}

/* Other programs have whole words after one dash. Taken as letters, -quality would be -q -u -a. */
static bool parse_short(struct parser *parser, const char *argument)
{
    const char *word = argument + 1;
    const bool is_word = find_option(word) || hint_for_foreign_option(word);
    if (!is_word && parse_letters(parser, argument))
        return true;
    if (is_word || (strlen(argument) > SHORTEST_WORD && !strpbrk(word, "0123456789") &&
                    hint_nearest_option(word)))
        refuse_unknown(parser->error, argument, word);
    return false;
}

/* --fill is ignored for a method that leaves no margins, so that no picture is converted for it. */
static void settle_fill(struct options *options)
{
    const struct fill_option *fill = &options->fill;
    const enum sc_method method = options_method(options);
    options->output.has_ground = fill->kind == SC_FILL_COLOUR;
    options->output.ground = fill->colour;
    if (method != SC_METHOD_AUTO && method != SC_METHOD_FIT)
        return;
    options->params.fill = fill->is_given                ? fill->kind
                           : options_fit_a_slot(options) ? SC_FILL_AUTO
                                                         : SC_FILL_NONE;
    options->params.fill_colour = fill->colour;
}

static void apply_implications(struct options *options)
{
    options->output.overwrite = options->force || options->update;
    options->size.scale_back |= options->ramp;
    /* --scale-back must not crop, and with -s the library cannot infer it from the sizes. */
    sc_params *params = &options->params;
    if (options->size.scale_back && params->method == SC_METHOD_DEFAULT &&
        params->look != SC_LOOK_CLASSIC && !options->use_map)
        params->method = SC_METHOD_WARP;
    params->zooms = options->zoom;
    params->no_split = options->no_split;
    settle_fill(options);

    for (int i = 0; i < options->regions.count && i < MAX_REGIONS; i++)
        if (options->regions.items[i].mask_path)
            options->side_inputs[options->mask_count++] = options->regions.items[i].mask_path;
    options->side_inputs[options->mask_count] = options->use_map;
    options->side_input_count = options->mask_count + (options->use_map != NULL);
}

bool options_parse(struct options *options, int argc, char **argv, struct usage_error *error)
{
    *options = (struct options){.params = SC_PARAMS(), .output.crf = -1, .inputs = argv + 1};
    if (argc == 2 && strcmp(argv[1], "-h") == 0) {
        options->help = true;
        return true;
    }

    struct parser parser = {options, argv + 1, argv + argc, .error = error};
    bool only_operands = false;
    while (parser.next < parser.end) {
        char *argument = *parser.next++;
        if (only_operands || argument[0] != '-' || !argument[1])
            options->inputs[options->input_count++] = argument;
        else if (strcmp(argument, "--") == 0)
            only_operands = true;
        else if (!(argument[1] == '-' ? parse_long : parse_short)(&parser, argument))
            return false;
    }
    if (options->help || options->version)
        return true;

    if (!options->destination && options->input_count == 2)
        options->output_path = options->inputs[--options->input_count];
    apply_implications(options);
    return usage_check(options, error);
}
