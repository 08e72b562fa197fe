#include "cli/version.h"

#include "cli/escape.h"
#include "media/media.h"
#include "seamcarve.h"

static void print_simd_levels(FILE *to)
{
    fputs("simd:", to);
    for (enum sc_simd level = SC_SIMD_SCALAR; sc_simd_name(level); level++)
        if (sc_simd_supported(level))
            fprintf(to, " %s", sc_simd_name(level));
    fputc('\n', to);
}

static void print_feature(FILE *to, const char *name, bool works, const char *detail)
{
    fprintf(to, "%s: %s%s", name, works ? "yes" : "no", *detail ? ", " : "");
    escape_for_terminal(to, detail);
    fputc('\n', to);
}

void version_print(FILE *to)
{
    fprintf(to, "seamcarve %s\n", sc_version());
    print_simd_levels(to);

    for (int i = 0; media_module_at(i); i++) {
        struct media_error error = {0};
        const bool loads = media_probe_module(media_module_at(i), &error) == 0;
        print_feature(to, media_module_at(i), loads, error.cause);
    }

    char device[256];
    const bool has_device = sc_probe_device(device, sizeof device) == SC_OK;
    print_feature(to, "cuda", has_device, device);
}
