#include "media/input_file.h"

#include "media/sniff.h"

int input_file_read_header(struct input_file *file)
{
    struct source *source = &file->source;
    if (source->kind != FORMAT_NULL && !sniff_is_animation(source->kind, source->fd)) {
        const struct still_reader *reader = still_reader_for(source->reporter, source->kind);
        return reader ? still_open(&file->still, reader, source, &file->info) : -1;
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
