#include "media/module.h"
#include "media/video/still_codec.h"

static const struct still_reader *find_reader(enum format_id format)
{
    switch (format) {
    case FORMAT_GIF:
        return &still_gif_reader;
    case FORMAT_BMP:
        return &still_bmp_reader;
    case FORMAT_PNM:
        return &still_pnm_reader;
    case FORMAT_JPEG:
        return &still_rare_jpeg_reader;
    default:
        return NULL;
    }
}

static const struct still_writer *find_writer(enum format_id format)
{
    switch (format) {
    case FORMAT_GIF:
        return &still_gif_writer;
    case FORMAT_BMP:
        return &still_bmp_writer;
    case FORMAT_PNM:
        return &still_pnm_writer;
    default:
        return NULL;
    }
}

const struct still_module seamcarve_still_module = {
    .version = SC_VERSION,
    .reader = find_reader,
    .writer = find_writer,
};
