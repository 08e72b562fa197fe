#include "cli/report/help.h"

#include <string.h>

#include "cli/args/option_table.h"
#include "media/media.h"
#include "media/module.h"

enum { DESCRIPTION_COLUMN = 26, LINE_WIDTH = 80 };

static void print_wrapped(const char *text, int indent)
{
    while (*text) {
        int length = (int)strlen(text);
        if (length > LINE_WIDTH - indent)
            for (length = LINE_WIDTH - indent; length > 1 && text[length] != ' ';)
                length--;
        printf("%*s%.*s\n", indent, "", length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_option(const struct option_spec *spec)
{
    int column = spec->letter ? printf("  -%c", spec->letter) : printf("    ");
    if (spec->name)
        column += printf("%c --%s", spec->letter ? ',' : ' ', spec->name);
    if (spec->placeholder)
        column += printf(" %s", spec->placeholder);
    const int gap = column < DESCRIPTION_COLUMN ? DESCRIPTION_COLUMN - column : 1;
    printf("%*s%s\n", gap, "", spec->help);

    const struct value_type choices = {.choice = spec->type->choice};
    if (choices.choice)
        print_wrapped(value_type_describe(&choices).chars, DESCRIPTION_COLUMN + 2);
}

void help_print(void)
{
    puts("Usage: seamcarve [options] IN OUT\n"
         "       seamcarve [options] -o DEST IN...\n"
         "\n"
         "Change the shape of photos and video while their subjects keep theirs. It finds\n"
         "the subject, takes seams out round it while that does not show, and then may\n"
         "squeeze the background and trim the edges. Where that would cut a face, writing\n"
         "or a product, -a and -s zoom out and paint margins. In video they may also stack\n"
         "two speakers, or a face and a screen, and give subtitles a strip. A rectangle or\n"
         "point may hold for part of a video: WxH+X+Y@START+LENGTH.");

    const char *group = "";
    for (const struct option_spec *spec = option_table; spec->group; spec++) {
        if (strcmp(group, spec->group) != 0)
            printf("\n%s:\n", spec->group);
        group = spec->group;
        print_option(spec);
    }

    puts("\n"
         "Examples:\n"
         "  seamcarve -w 66% in.mp4 out.mp4\n"
         "  seamcarve -a 1:1 -o square *.jpg\n"
         "  seamcarve -s 1080x1920 in.mp4 short.mp4\n"
         "  seamcarve -s 1080x1350 -r -u -o feed photos\n"
         "  seamcarve -s 800x800 --fill white --strict --report look.html -o shop photos\n"
         "  seamcarve -s 256x256 --zoom in.jpg avatar.jpg\n"
         "  seamcarve -w 50%,66%,80% -o 'out/{name}-{w}.{ext}' in.jpg\n"
         "  seamcarve --remove mask.png --keep-size in.jpg out.jpg\n"
         "  seamcarve --classic --ramp -w 40% --max-size 400x400 in.jpg melt.gif\n"
         "\n"
         "Exit status: 0 all done, 1 an input failed, 2 wrong usage, 3 --strict found a\n"
         "fault. See seamcarve(1).");
}

static void print_feature(const char *name, bool works, const char *detail)
{
    printf("%s: %s%s", name, works ? "yes" : "no", *detail ? ", " : "");
    escape_for_terminal(stdout, detail);
    putchar('\n');
}

void version_print(void)
{
    printf("seamcarve %s\n", sc_version());
    printf("simd:");
    for (enum sc_simd level = SC_SIMD_SCALAR; sc_simd_name(level); level++)
        if (sc_simd_supported(level))
            printf(" %s", sc_simd_name(level));
    putchar('\n');

    for (int i = 0; media_module_at(i); i++) {
        struct media_error error = {0};
        const bool loads = media_probe_module(media_module_at(i), &error) == 0;
        print_feature(media_module_at(i), loads, error.cause);
    }

    char device[256];
    const bool has_device = sc_probe_device(device, sizeof device) == SC_OK;
    print_feature("cuda", has_device, device);
}
