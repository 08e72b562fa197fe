#include "media/heif/still_codec.h"
#include "media/module.h"

static const struct still_reader *find_reader(enum format_id format)
{
    switch (format) {
    case FORMAT_AVIF:
        return &still_avif_reader;
    case FORMAT_HEIC:
        return &still_heic_reader;
    default:
        return NULL;
    }
}

static const struct still_writer *find_writer(enum format_id format)
{
    return format == FORMAT_AVIF || format == FORMAT_HEIC ? &still_heif_writer : NULL;
}

const struct still_module seamcarve_still_module = {
    .version = SC_VERSION,
    .reader = find_reader,
    .writer = find_writer,
};
