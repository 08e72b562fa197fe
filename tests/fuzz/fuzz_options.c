/* The command line, with its sizes and counts, and what those come to for a picture. */
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"

enum { MOST_ARGUMENTS = 12 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_sizes(const struct options *options, const uint32_t numbers[4])
{
    const struct media_info source = {.width = (int)(numbers[0] % SC_MAX_SIDE) + 1,
                                      .height = (int)(numbers[1] % SC_MAX_SIDE) + 1,
                                      .aspect_num = (int)(numbers[2] % INT32_MAX) + 1,
                                      .aspect_den = (int)(numbers[3] % INT32_MAX) + 1};
    for (int even = 0; even < 2; even++) {
        const struct size result = size_resolve(&options->size, &source, even);
        if (result.width < 1 || result.height < 1 || options->reading.max_pixels < 0)
            abort();
        /* An aspect only ever shortens a side. */
        if (options->size.aspect.across &&
            (result.width > source.width || result.height > source.height))
            abort();
    }
}

/* Four numbers that describe a picture, then arguments that end in zero bytes. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t numbers[4];
    if (size < sizeof numbers)
        return 0;
    memcpy(numbers, data, sizeof numbers);
    size -= sizeof numbers;
    char *text = calloc(size + 1, 1);
    memcpy(text, data + sizeof numbers, size);

    char name[] = "seamcarve", input[] = "in.png", output[] = "out.png";
    char *arguments[MOST_ARGUMENTS] = {name, input, output};
    int count = 3;
    for (char *next = text; next < text + size && count < MOST_ARGUMENTS; next += strlen(next) + 1)
        arguments[count++] = next;
    struct options options;
    struct usage_error error;
    if (options_parse(&options, count, arguments, &error) && !options.help && !options.version)
        check_sizes(&options, numbers);
    free(text);
    return 0;
}
