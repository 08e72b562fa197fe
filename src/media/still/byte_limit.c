#include "media/still/byte_limit.h"

#include <inttypes.h>
#include <math.h>

/* After this many, halving the range is surer than the secant. */
enum { MAX_SECANT_STEPS = 6 };

/* A lossless size predicts little about lossy ones, so the search restarts at this quality. */
enum { FIRST_LOSSY_QUALITY = 85 };

struct trial {
    int quality;
    double log_size;
};

/* Maps quality to a scale on which the logarithm of a file's size is nearly linear. */
static double linearise_quality(double quality)
{
    return log((quality + 20) / (108 - quality));
}

/* Where the line through two trials meets the limit. A single trial takes a usual slope. */
static int secant(struct trial last, struct trial before, double log_limit)
{
    const double usual_slope = 0.75, position = linearise_quality(last.quality);
    double slope = before.quality ? (last.log_size - before.log_size) /
                                        (position - linearise_quality(before.quality))
                                  : 0;
    if (slope < usual_slope / 20)
        slope = usual_slope;
    const double target = position + (log_limit - last.log_size) / slope;
    return (int)floor(108 - 128 / (1 + exp(target))); /* undoes linearise_quality() */
}

static int fail_too_large(const struct destination *destination,
                          const struct still_metadata *metadata, size_t smallest)
{
    const int64_t limit = byte_limit_of(destination);
    const bool stripping_helps = (int64_t)smallest - (int64_t)metadata_tag_bytes(metadata) <= limit;
    return fail_output(destination->reporter,
                       "does not fit in %" PRId64 " bytes: the lowest quality takes %zu; try %s",
                       limit, smallest, stripping_helps ? "--strip" : "a smaller size");
}

int encode_within_limit(const struct destination *destination, const sc_picture *picture,
                        const struct still_metadata *metadata, struct lossy_file *file)
{
    const struct still_writer *writer = destination->still_writer;
    const int64_t limit = byte_limit_of(destination);
    if (writer->encode(destination, picture, metadata, destination->output->quality, file))
        return -1;
    if (!limit || (int64_t)file->bytes.size <= limit)
        return 0;

    size_t last_size = file->bytes.size;
    blob_clear(&file->bytes);
    /* The answer lies between a quality that is known to fit and one that is too large. */
    int fits = 0, too_large = file->quality, steps = 0;
    const bool was_lossless = metadata->lossless && too_large >= 100;
    struct trial last = {was_lossless ? 0 : too_large, log((double)last_size)}, before = {0};
    for (; too_large - fits > 1; steps++) {
        const int guess = !last.quality              ? FIRST_LOSSY_QUALITY
                          : steps < MAX_SECANT_STEPS ? secant(last, before, log((double)limit))
                                                     : (fits + too_large) / 2;
        const int quality = sc_clamp(guess, fits + 1, too_large - 1);
        struct lossy_file tried = {0};
        if (writer->encode(destination, picture, metadata, quality, &tried)) {
            blob_clear(&tried.bytes);
            return -1;
        }
        last_size = tried.bytes.size;
        before = last;
        last = (struct trial){quality, log((double)last_size)};
        if ((int64_t)last_size <= limit) {
            fits = quality;
            blob_clear(&file->bytes);
            *file = tried;
        } else {
            too_large = quality;
            blob_clear(&tried.bytes);
        }
    }
    if (!fits)
        return fail_too_large(destination, metadata, last_size);
    reporter_log(destination->reporter, SC_LOG_INFO, "quality %d fits in %zu bytes (%d encodes)",
                 fits, file->bytes.size, steps + 1);
    return 0;
}
