#include "media/input_file.h"

#include "media/io/camera_raw.h"
#include "media/io/sniff.h"
#include "media/jpeg/codec.h"
#include "media/png/codec.h"

const struct still_module *still_codec_for(struct reporter *reporter, enum format_id id)
{
    static const struct still_module built_in[] = {
        [FORMAT_JPEG] = {SC_VERSION, &still_jpeg_reader, {[FORMAT_JPEG] = &still_jpeg_writer}},
        [FORMAT_PNG] = {SC_VERSION, &still_png_reader, {[FORMAT_PNG] = &still_png_writer}},
    };
    const char *module = format_of(format_by_id(id))->still_module;
    return module ? module_load_still(reporter, module) : &built_in[id];
}

int input_file_read_header(struct input_file *file)
{
    struct source *source = &file->source;
    const char *raw = camera_raw_name(source->head, source->head_size, source->fd);
    if (raw)
        return fail_input(source->reporter,
                          "is a camera raw file (%s); develop it to TIFF or JPEG first", raw);
    if (source->kind != FORMAT_NULL && !sniff_is_animation(source->kind, source_span(source))) {
        const struct still_module *codec = still_codec_for(source->reporter, source->kind);
        return codec ? still_open(&file->still, codec->reader, source, &file->info) : -1;
    }
    if (!(file->video_module = module_load_video(source->reporter)))
        return -1;
    return file->video_module->open(&file->video, source, &file->info);
}

void input_file_close(struct input_file *file)
{
    still_close(&file->still);
    if (file->video)
        file->video_module->close(file->video);
    source_close(&file->source);
}
