/* The command line, with its sizes, regions, times and shards, and what those come to for a
 * picture. */
#include <stdlib.h>
#include <string.h>

#include "cli/args/parse.h"
#include "cli/args/values.h"

enum { MAX_ARGUMENTS = 16 };

/* The start of the fuzzer's input. */
struct odd_source {
    uint32_t width, height, aspect_num, aspect_den;
    uint32_t left_width, left_height; /* after a removal */
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool truth)
{
    if (!truth)
        abort();
}

static bool same_size(struct size a, struct size b)
{
    return a.width == b.width && a.height == b.height;
}

static bool fits_in(struct size inner, struct size outer)
{
    return inner.width <= outer.width && inner.height <= outer.height;
}

static void check_length(struct media_length length, int64_t least)
{
    require(length.value >= least);
    require(length.value <= (length.is_percentage ? 100 * NUMBER_ONE : SC_MAX_SIDE));
}

static void check_rect(const struct media_rect *rect)
{
    check_length(rect->width, 1);
    check_length(rect->height, 1);
    check_length(rect->x, 0);
    check_length(rect->y, 0);
}

static void check_look(const struct options *options)
{
    int importance_files = 0;
    for (int i = 0; i < options->regions.count; i++) {
        const struct media_region *region = &options->regions.items[i];
        importance_files += region->use == MASK_IMPORTANCE;
        require(region->use != MASK_IMPORTANCE || region->mask_path);
    }
    const sc_params *params = &options->params;
    require(importance_files <= 1 && sc_method_name(params->method));
    if (params->look == SC_LOOK_CLASSIC)
        require(params->method == SC_METHOD_DEFAULT && !importance_files);
    else if (options->size.scale_back && !options->use_map)
        require(params->method != SC_METHOD_DEFAULT);
}

static void check_values(const struct options *options)
{
    const struct media_reading *reading = &options->reading;
    require(reading->max_pixels >= 0 && reading->start_us >= 0 && reading->length_us >= 0);
    require(reading->start_us <= INT64_MAX - reading->length_us);
    if (reading->crop == MEDIA_CROP_RECT)
        check_rect(&reading->crop_rect);
    for (int i = 0; i < options->regions.count; i++)
        if (!options->regions.items[i].mask_path)
            check_rect(&options->regions.items[i].rect);
    const struct shard shard = options->shard;
    require(shard.index >= 0 && (!shard.count || shard.index < shard.count));
    require(!options->destination != !options->output_path);
}

static void check_target(const struct size_options *asked, const struct size_basis *basis,
                         const struct size_target *target)
{
    const struct size source = {basis->source->width, basis->source->height};
    const struct size carved = target->carved;
    require(fits_in((struct size){1, 1}, carved));

    if (asked->aspects.count || asked->slots.count) {
        require(carved.width == source.width || carved.height == source.height);
        require(asked->grow ? fits_in(source, carved) : fits_in(carved, source));
    } else if (asked->keep) {
        require(same_size(carved, source));
    } else if (!asked->widths.count && !asked->heights.count) {
        require(fits_in(carved, basis->after_removal));
    }

    struct size whole = asked->scale_back ? source : carved;
    if (asked->most.width) {
        require(fits_in((struct size){1, 1}, target->written) &&
                fits_in(target->written, asked->most));
        require(asked->slots.count || fits_in(target->written, whole));
        return;
    }
    for (int i = 0; i < asked->slots.count && (!i || !same_size(whole, target->written)); i++)
        whole = asked->slots.items[i];
    require(same_size(target->written, whole));
}

static void check_sizes(const struct size_options *asked, const struct size_basis *basis)
{
    struct size_target targets[SC_MOST_SIZES];
    const int count = size_resolve(asked, basis, targets);
    require(count >= 1 && count <= size_count(asked));
    for (int i = 0; i < count; i++) {
        check_target(asked, basis, &targets[i]);
        for (int earlier = 0; earlier < i; earlier++)
            require(!same_size(targets[earlier].named, targets[i].named));
    }
}

static int from_one_to(int most, uint32_t number)
{
    return (int)(number % (uint32_t)most) + 1;
}

static void check_options(const struct options *options, const struct odd_source *odd)
{
    check_values(options);
    check_look(options);
    const struct media_info source = {.width = from_one_to(SC_MAX_SIDE, odd->width),
                                      .height = from_one_to(SC_MAX_SIDE, odd->height),
                                      .aspect_num = from_one_to(INT32_MAX, odd->aspect_num),
                                      .aspect_den = from_one_to(INT32_MAX, odd->aspect_den)};
    const struct size left = {from_one_to(source.width, odd->left_width),
                              from_one_to(source.height, odd->left_height)};
    for (int even = 0; even < 2; even++)
        check_sizes(&options->size, &(struct size_basis){&source, left, even, false});
}

/* A struct odd_source, then arguments that end in zero bytes. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct odd_source odd;
    if (size < sizeof odd)
        return 0;
    memcpy(&odd, data, sizeof odd);
    size -= sizeof odd;
    char *text = calloc(size + 1, 1);
    memcpy(text, data + sizeof odd, size);

    char name[] = "seamcarve", input[] = "in.png", output[] = "out.png";
    char *arguments[MAX_ARGUMENTS] = {name, input, output};
    int count = 3;
    for (char *next = text; next < text + size && count < MAX_ARGUMENTS; next += strlen(next) + 1)
        arguments[count++] = next;
    struct options options;
    struct usage_error error;
    if (options_parse(&options, count, arguments, &error) && !options.help && !options.version)
        check_options(&options, &odd);
    free(text);
    return 0;
}
