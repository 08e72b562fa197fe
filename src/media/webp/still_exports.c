#include "media/module.h"
#include "media/webp/still_codec.h"

static const struct still_reader *find_reader(enum format_id format)
{
    return format == FORMAT_WEBP ? &still_webp_reader : NULL;
}

static const struct still_writer *find_writer(enum format_id format)
{
    return format == FORMAT_WEBP ? &still_webp_writer : NULL;
}

const struct still_module seamcarve_still_module = {
    .version = SC_VERSION,
    .reader = find_reader,
    .writer = find_writer,
};
