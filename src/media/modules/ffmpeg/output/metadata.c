#include "media/modules/ffmpeg/output/metadata.h"

#include <unistd.h>

#include "media/metadata/text.h"
#include "media/metadata/xmp.h"
#include "media/modules/ffmpeg/output/container.h"
#include "media/modules/ffmpeg/output/tags.h"
#include "media/png/codec.h"
#include "media/still/tags.h"

static const struct credit {
    const char *tag, *tag_names, *keyword, *xmp_property;
} credits[] = {
    {"copyright", "copyright", "Copyright", "dc:rights"},
    {"artist", "artist,author", "Author", "dc:creator"},
};

/* Reads an APNG's metadata as a photo's. libpng may refuse a playable file, so errors are muted. */
static void read_png(struct still_metadata *metadata, const struct source *animation)
{
    struct report_channel channel;
    report_channel_init(&channel, NULL, NULL);
    struct source source = *animation;
    source.reporter = &(struct reporter){.channel = &channel};
    source.rules =
        (struct media_reading){.max_pixels = animation->rules.max_pixels, .salvage = true};
    struct still_input png = {0};
    if (lseek(source.fd, 0, SEEK_SET) ||
        still_open(&png, &still_png_reader, &source, &(struct media_info){0}) ||
        still_decode(&png, false))
        png.metadata.left_out |= LEFT_OUT_TEXT;
    FFSWAP(struct still_metadata, *metadata, png.metadata);
    still_close(&png);
    report_channel_destroy(&channel);
}

/* False when out of memory. */
static bool read_blocks(struct still_metadata *metadata, const struct video_input *input)
{
    if (input->still_metadata)
        return metadata_copy(metadata, input->still_metadata);
    if (!input->animation) {
        const AVDictionaryEntry *xmp = av_dict_get(input->container->metadata, "xmp", NULL, 0);
        return !xmp || blob_set(&metadata->xmp, xmp->value, strlen(xmp->value));
    }
    if (input->source->kind != FORMAT_PNG)
        return metadata_copy(metadata, &input->animation->metadata);
    read_png(metadata, input->source);
    return true;
}

int video_metadata_read(struct still_metadata *metadata, const struct video_input *input,
                        bool credit_too)
{
    struct still_metadata all = {0};
    bool is_read = read_blocks(&all, input);
    for (size_t i = 0; credit_too && is_read && i < FF_ARRAY_ELEMS(credits); i++) {
        const char *value = tags_find(input->container, credits[i].tag_names);
        if (value)
            is_read = metadata_add_png_text(
                &all, &(struct text_entry){credits[i].keyword, "", "", value, 0});
    }
    /* Only these are taken; colour information reaches the output with the frames. */
    FFSWAP(struct blob, metadata->exif, all.exif);
    FFSWAP(struct blob, metadata->xmp, all.xmp);
    FFSWAP(struct blob, metadata->iptc, all.iptc);
    FFSWAP(struct blob, metadata->texts, all.texts);
    metadata->left_out |= all.left_out;
    metadata->is_of_video = !input->still_metadata && !input->animation;
    metadata_release(&all);
    return is_read ? 0 : fail_no_memory(input->reporter);
}

int video_metadata_fit(struct still_metadata *metadata, const struct destination *destination,
                       const struct still_writer *room, enum picture_edit edit)
{
    const struct exif_changes changes = {.made_anonymous = destination->output->strip_private,
                                         .width = destination->width,
                                         .height = destination->height,
                                         .is_only_scaled = edit == PICTURE_SCALED};
    struct losses losses = {0};
    if (!tags_fit(metadata, room, changes, destination->output->strip, &losses))
        return fail_no_memory(destination->reporter);
    if (!destination->is_repeat)
        losses_warn(&losses, destination);
    return 0;
}

static int set_tags(AVDictionary **tags, const struct blob *xmp, const AVFormatContext *source)
{
    char *packet = xmp->size ? av_strndup((const char *)xmp->bytes, xmp->size) : NULL;
    int status = xmp->size && !packet ? AVERROR(ENOMEM)
                                      : av_dict_set(tags, "xmp", packet, AV_DICT_DONT_STRDUP_VAL);
    for (size_t i = 0; status >= 0 && i < FF_ARRAY_ELEMS(credits); i++) {
        const struct credit *credit = &credits[i];
        const char *tagged = tags_find(source, credit->tag_names);
        char *text = !tagged && xmp->size ? xmp_text(xmp, credit->xmp_property) : NULL;
        if (tagged || text)
            status = av_dict_set(tags, credit->tag, tagged ? tagged : text, AV_DICT_DONT_OVERWRITE);
        free(text);
    }
    return status;
}

int video_metadata_tag(AVFormatContext *output, const struct destination *destination,
                       const struct video_input *input, enum picture_edit edit)
{
    if (destination->is_view || destination->output->strip)
        return 0;
    const struct still_writer room = {.takes_xmp = !container_of(destination->format)->raw};
    struct still_metadata metadata = {0};
    int status = video_metadata_read(&metadata, input, false);
    if (!status)
        status = video_metadata_fit(&metadata, destination, &room, edit);
    if (!status && set_tags(&output->metadata, &metadata.xmp, input->container) < 0)
        status = fail_no_memory(destination->reporter);
    metadata_release(&metadata);
    return status;
}
