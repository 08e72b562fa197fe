/* Modules hold the libraries that are slow to load, so that only a job that needs one loads it. */
#ifndef MEDIA_MODULE_H
#define MEDIA_MODULE_H

#include "media/reporter.h"

/* Marks a module's table. Modules are compiled with every other symbol hidden. */
#define MODULE_EXPORT __attribute__((visibility("default")))

struct media_job;
struct source;
struct still_input;
struct video_input;

/* A frame of a video that is read for its pixels alone, as a mask is. */
struct video_frame {
    sc_picture picture; /* upright, at the size in media_info, and in any format; with its alpha */
    int64_t until_us; /* when the next one is shown or the video ends; INT64_MAX for a lone frame */
};

/* A photo that is to become an animation. */
struct video_still {
    const sc_picture *picture; /* upright and cropped: packed grey or RGB of 8 or 16 bits */
    const struct still_metadata *metadata;
    int64_t length_us;
    int fps_num, fps_den;       /* as in struct media_reading */
    int aspect_num, aspect_den; /* the shape of a pixel */
};

/* What modules/video.so exports under the name seamcarve_video_module. */
struct video_module {
    const char *version; /* SC_VERSION; first, since the rest may differ between versions */
    /* Borrows `source` until close(), which is due after a failure too. Sets source->crop. */
    int (*open)(struct video_input **out, struct source *source, struct media_info *info);
    int (*carve)(struct video_input *input, const struct media_job *job);
    void (*close)(struct video_input *input);
    /* In place of carve(), for an input that was opened with no crop and no time: decodes on to
     * the frame that is shown at `time_us`, which never decreases. The first frame serves before
     * its time and the last for ever after. The pixels last until the next call or close(). For a
     * second pass the input is closed, and opened again on the rewound source. */
    int (*frame_at)(struct video_input *input, int64_t time_us, struct video_frame *frame);
    /* Writes the job's destinations, with the carving ramped from none to all. */
    int (*animate)(const struct video_still *still, const struct media_job *job);
    /* In place of carve(): decodes the first frame into `still`, upright and cropped. */
    int (*first_frame)(struct video_input *input, struct still_input *still);
};

/* What a module with still codecs exports under the name seamcarve_still_module. Its one
 * reader takes all its formats. */
struct still_module {
    const char *version;
    const struct still_reader *reader;
    const struct still_writer *writers[FORMAT_COUNT];
};

/* A name in a namespace comes as its URI, its local part and any prefix, with this between them. */
enum { NAME_SEPARATOR = '\n' };

struct xml_handlers {
    void (*start)(void *opaque, const char *name, const char **attributes);
    void (*end)(void *opaque, const char *name);
    void (*text)(void *opaque, const char *text, int size);
};

/* What modules/xmp.so exports under the name seamcarve_xml_module. */
struct xml_module {
    const char *version;
    /* Reads UTF-8 as far as it is well formed. False when out of memory. */
    bool (*parse)(const char *text, size_t size, const struct xml_handlers *handlers, void *opaque);
};

/* The names of the codecs' modules in turn, whether built or not; NULL past the last. */
const char *media_module_at(int index);

/* These give NULL on failure. A module stays loaded until the process ends, and every
 * table starts with its version. */
const void *module_load_table(struct reporter *reporter, const char *name, const char *symbol);
const struct video_module *module_load_video(struct reporter *reporter);
const struct still_module *module_load_still(struct reporter *reporter, const char *name);

#endif
