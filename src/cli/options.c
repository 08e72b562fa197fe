/* Not getopt_long(): it keeps global state, and accepts abbreviations that a later option would
 * make ambiguous in someone's script. */
#include "cli/options.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/message.h"
#include "cli/option_table.h"
#include "cli/path.h"

struct parser {
    struct options *options;
    char **next, **end; /* the arguments not yet read */
    struct usage_error *error;
};

PRINTF_LIKE(2) static bool refuse(struct usage_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

/* `attached` is a value written in the same argument as the option, or NULL. */
static bool apply(struct parser *parser, const struct option_spec *spec, const char *spelling,
                  const char *attached)
{
    const char *value = attached;
    if (!spec->placeholder && value)
        return refuse(parser->error, "%s takes no value", spelling);
    if (spec->placeholder && !value) {
        if (parser->next == parser->end)
            return refuse(parser->error, "%s needs a value (%s)", spelling, spec->placeholder);
        value = *parser->next++;
    }
    if (spec->type->parse(spec->type, value, (char *)parser->options + spec->offset))
        return true;

    char expected[256];
    value_type_describe(spec->type, expected, sizeof expected);
    return refuse(parser->error, "%s '%.100s': expected %s", spelling, value, expected);
}

/* --name, --name VALUE or --name=VALUE */
static bool parse_long(struct parser *parser, const char *argument)
{
    const size_t length = strcspn(argument, "=");
    char spelling[64];
    snprintf(spelling, sizeof spelling, "%.*s", (int)length, argument);
    for (const struct option_spec *spec = option_table; spec->group; spec++)
        if (spec->name && strcmp(spec->name, spelling + 2) == 0)
            return apply(parser, spec, spelling, argument[length] ? argument + length + 1 : NULL);
    return refuse(parser->error, "unknown option %s; see --help", spelling);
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
            return refuse(parser->error, "unknown option %s; see --help", spelling);
        if (spec->placeholder)
            return apply(parser, spec, spelling, letter[1] ? letter + 1 : NULL);
        if (!apply(parser, spec, spelling, NULL))
            return false;
    }
    return true;
}

static bool check_size(const struct size_request *size, struct usage_error *error)
{
    const bool has_length = size->width.unit || size->height.unit;
    if (has_length && size->aspect.across)
        return refuse(error, "-a cannot be combined with -w or -h");
    if (!has_length && !size->aspect.across)
        return refuse(error, "no size given: use -w, -h or -a");
    return true;
}

static bool check_operands(const struct options *options, struct usage_error *error)
{
    if (options->destination && options->input_count == 0)
        return refuse(error, "no input given");
    if (!options->destination && options->input_count != 2)
        return refuse(error, "expected IN OUT, or -o DIR IN...; see --help");
    for (int i = 0; i < options->input_count; i++) {
        if (options->destination && media_is_standard_stream(options->inputs[i]))
            return refuse(error, "standard input has no name to use in -o; use - OUT");
        if (!*options->inputs[i])
            return refuse(error, "a file name is empty");
    }
    return true;
}

static bool check_destination(const struct options *options, struct usage_error *error)
{
    if (options->destination) {
        if (media_is_standard_stream(options->destination))
            return refuse(error, "-o takes a folder; for standard output, use IN -");
        if (*path_extension(options->destination) && media_format_by_path(options->destination))
            return refuse(error, "%.300s: -o takes a folder; for one file, use IN OUT",
                          options->destination);
        return true;
    }
    const char *path = options->output_path;
    if (!options->output.format && *path_extension(path) && !media_format_by_path(path))
        return refuse(error, "%.300s: cannot write this extension; change it or use --format",
                      path);
    return true;
}

static bool check_views(const struct options *options, struct usage_error *error)
{
    for (int view = 0; view < MEDIA_VIEW_COUNT; view++) {
        const char *path = options->view_paths[view];
        if (!path)
            continue;
        if (options->input_count > 1)
            return refuse(error, "--show-energy and --show-seams take one input, not %d",
                          options->input_count);
        if (*path_extension(path) && !media_format_by_path(path))
            return refuse(error, "%.300s: cannot write this extension", path);
    }
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct usage_error *error)
{
    *options = (struct options){.params = SC_PARAMS(), .output.crf = -1, .inputs = argv};
    if (argc == 2 && strcmp(argv[1], "-h") == 0) {
        options->help = true;
        return true;
    }

    struct parser parser = {options, argv + 1, argv + argc, error};
    bool only_operands = false;
    while (parser.next < parser.end) {
        char *argument = *parser.next++;
        if (only_operands || argument[0] != '-' || !argument[1])
            options->inputs[options->input_count++] = argument;
        else if (strcmp(argument, "--") == 0)
            only_operands = true;
        else if (!(argument[1] == '-' ? parse_long : parse_letters)(&parser, argument))
            return false;
    }
    if (options->help || options->version)
        return true;

    if (!check_operands(options, error) || !check_size(&options->size, error))
        return false;
    if (!options->destination)
        options->output_path = options->inputs[--options->input_count];
    return check_destination(options, error) && check_views(options, error);
}
