/* An encoder's one packet is the still file, or nearly, so no muxer is involved. */
#include <math.h>
#include <strings.h>

#include <libavutil/intreadwrite.h>

#include "media/colour_table.h"
#include "media/convert.h"
#include "media/io/gif_blocks.h"
#include "media/metadata/colour_space.h"
#include "media/metadata/text.h"
#include "media/module.h"
#include "media/modules/ffmpeg/animation/palette.h"
#include "media/modules/ffmpeg/frame.h"
#include "media/modules/ffmpeg/still/read.h"
#include "media/still/writer.h"

static int fail_encoding(const struct destination *destination, int status)
{
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(destination->reporter);
    return fail_output(destination->reporter, "cannot write %s: %s",
                       destination->output->format->name, av_err2str(status));
}

static AVFrame *new_frame(const struct destination *destination, const sc_picture *picture,
                          enum AVPixelFormat format)
{
    ffmpeg_silence();
    AVFrame *frame;
    const int status = frame_new(&frame, picture->width, picture->height, format);
    if (status == AVERROR(EINVAL))
        fail_output(destination->reporter, "%dx%d is too large for %s", picture->width,
                    picture->height, destination->output->format->name);
    else if (status < 0)
        fail_encoding(destination, status);
    return frame;
}

/* Releases the frame. NULL on failure, which is reported. */
static AVPacket *encode(const struct destination *destination, enum AVCodecID id, AVFrame *frame)
{
    /* FFmpeg's GIF encoder would crop a transparent margin, which many readers then omit. */
    const char *options = id == AV_CODEC_ID_GIF ? "gifflags=0" : "";
    AVPacket *packet;
    const int status = frame_compress(&packet, frame, id, options);
    av_frame_free(&frame);
    if (status < 0)
        fail_encoding(destination, status);
    return packet;
}

static int encode_and_write(const struct destination *destination, enum AVCodecID id,
                            AVFrame *frame)
{
    AVPacket *packet = encode(destination, id, frame);
    const int status =
        packet ? output_file_write(destination->file, packet->data, (size_t)packet->size) : -1;
    av_packet_free(&packet);
    return status;
}

static void load_rgba(unsigned rgba[4], const sc_picture *picture, const uint8_t *row, int x)
{
    const int channels = sc_channel_count(picture), first = x * channels;
    for (int c = 0; c < 3; c++)
        rgba[c] = sample_get(row, picture->depth, first + (picture->colour == SC_GREY ? 0 : c));
    rgba[3] = picture->flags & SC_ALPHA ? sample_get(row, picture->depth, first + channels - 1)
                                        : (1u << picture->depth) - 1;
}

/* For packed formats of the picture's depth, and for black and white. Returns whether a pixel lost
 * its colour, or a grey between the two. */
static bool fill_frame(AVFrame *frame, const sc_picture *picture)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const unsigned opaque = (1u << picture->depth) - 1;
    const bool bilevel = frame->format == AV_PIX_FMT_MONOWHITE;
    bool lost = false;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *in = sc_picture_row(picture, 0, y);
        uint8_t *out = frame_row(frame, 0, y);
        if (bilevel)
            memset(out, 0, (size_t)frame->linesize[0]);
        for (int x = 0; x < picture->width; x++) {
            unsigned pixel[4];
            load_rgba(pixel, picture, in, x);
            /* Grey has the weights of BT.601, as in Netpbm. The alpha moves up beside it. */
            if (format->nb_components <= 2) {
                lost |= pixel[0] != pixel[1] || pixel[1] != pixel[2];
                pixel[0] = (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000;
                pixel[1] = pixel[3];
            }
            if (bilevel) {
                lost |= pixel[0] && pixel[0] != opaque;
                out[x / 8] |= (pixel[0] <= opaque / 2) << (7 - x % 8);
                continue;
            }
            for (int c = 0; c < format->nb_components; c++) {
                uint8_t *sample = out + x * format->comp[c].step + format->comp[c].offset;
                if (picture->depth > 8)
                    AV_WB16(sample, pixel[c]);
                else
                    *sample = (uint8_t)pixel[c];
            }
        }
    }
    return lost;
}

static bool has_partial_alpha(const AVFrame *rgba)
{
    for (int y = 0; y < rgba->height; y++) {
        const uint8_t *row = frame_row(rgba, 0, y);
        for (int x = 0; x < rgba->width; x++)
            if (row[4 * x + 3] != 0 && row[4 * x + 3] != UINT8_MAX)
                return true;
    }
    return false;
}

/* In blocks of up to 255 bytes, each after its length. */
static int write_gif_comment(struct output_file *file, const char *comment)
{
    int status = output_file_write(file, "!\xfe", 2);
    for (uint8_t size = 1; size && !status; comment += size) {
        size = (uint8_t)strnlen(comment, UINT8_MAX);
        status = output_file_write(file, &size, 1) || output_file_write(file, comment, size);
    }
    return status ? -1 : 0;
}

static int write_gif(const struct destination *destination, const sc_picture *picture,
                     const struct still_metadata *metadata)
{
    AVFrame *rgba = new_frame(destination, picture, AV_PIX_FMT_RGBA);
    if (!rgba)
        return -1;
    fill_frame(rgba, picture);
    if (has_partial_alpha(rgba))
        reporter_log(destination->reporter, SC_LOG_WARNING,
                     "gif cannot hold partial transparency; each pixel is made clear or opaque");
    struct palette palette = {0};
    AVFrame *indexed = palette_apply(&palette, rgba, false);
    av_frame_free(&rgba);
    if (!indexed)
        return fail_no_memory(destination->reporter);
    if (encode_and_write(destination, AV_CODEC_ID_GIF, indexed) ||
        gif_write_xmp(destination->file, &metadata->xmp))
        return -1;
    for (struct text_entry text = {0}; texts_next(&metadata->texts, &text);)
        if (write_gif_comment(destination->file, text.value))
            return -1;
    return output_file_write(destination->file, ";", 1);
}

enum { BMP_INFO_OFFSET = 14, BMP_V3_END = 54, BMP_V4_END = 122 };

/* Readers ignore the fourth byte of a pixel unless a version 4 header names it alpha. */
static void declare_bmp_alpha(uint8_t header[BMP_V4_END])
{
    enum { BIT_FIELDS = 3, GROWTH = BMP_V4_END - BMP_V3_END };
    static const uint32_t masks_and_space[] = {0xff0000, 0xff00, 0xff, 0xff000000,
                                               MKBETAG('s', 'R', 'G', 'B')};
    AV_WL32(header + 2, AV_RL32(header + 2) + GROWTH);
    AV_WL32(header + 10, BMP_V4_END);
    AV_WL32(header + BMP_INFO_OFFSET, BMP_V4_END - BMP_INFO_OFFSET);
    AV_WL32(header + BMP_INFO_OFFSET + 16, BIT_FIELDS);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(masks_and_space); i++)
        AV_WL32(header + BMP_V3_END + 4 * i, masks_and_space[i]);
}

static uint32_t per_metre(double per_inch)
{
    return (uint32_t)lrint(fmin(per_inch / 0.0254, INT32_MAX));
}

static int write_bmp(const struct destination *destination, const sc_picture *picture,
                     const struct still_metadata *metadata)
{
    const bool alpha = picture->flags & SC_ALPHA;
    sc_picture stored = *picture;
    struct colour_table table = {0};
    if (metadata->has_palette && !alpha)
        colour_table_apply(&table, &stored);
    AVFrame *frame = new_frame(destination, picture,
                               alpha                        ? AV_PIX_FMT_BGRA
                               : table.count                ? AV_PIX_FMT_PAL8
                               : picture->colour == SC_GREY ? AV_PIX_FMT_GRAY8
                                                            : AV_PIX_FMT_BGR24);
    if (!frame)
        return -1;
    fill_frame(frame, &stored);
    if (table.count)
        memcpy(frame->data[1], table.colours, AVPALETTE_SIZE);
    AVPacket *packet = encode(destination, AV_CODEC_ID_BMP, frame);
    if (!packet)
        return -1;

    uint8_t header[BMP_V4_END] = {0};
    memcpy(header, packet->data, BMP_V3_END);
    if (alpha)
        declare_bmp_alpha(header);
    if (!metadata->density.is_relative) {
        AV_WL32(header + BMP_INFO_OFFSET + 24, per_metre(metadata->density.x));
        AV_WL32(header + BMP_INFO_OFFSET + 28, per_metre(metadata->density.y));
    }
    int status = output_file_write(destination->file, header, alpha ? BMP_V4_END : BMP_V3_END);
    if (!status)
        status = output_file_write(destination->file, packet->data + BMP_V3_END,
                                   (size_t)packet->size - BMP_V3_END);
    av_packet_free(&packet);
    return status;
}

/* Returns the PNM codec that the extension names, or else the simplest that holds the picture. */
static enum AVCodecID choose_pnm_codec(const char *path, const sc_picture *picture)
{
    static const enum AVCodecID named[] = {AV_CODEC_ID_PBM, AV_CODEC_ID_PGM, AV_CODEC_ID_PPM,
                                           AV_CODEC_ID_PAM};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < FF_ARRAY_ELEMS(named); i++)
        if (!strcasecmp(dot + 1, avcodec_get_name(named[i])))
            return named[i];
    return picture->flags & SC_ALPHA      ? AV_CODEC_ID_PAM
           : picture->colour != SC_GREY   ? AV_CODEC_ID_PPM
           : samples_are_bilevel(picture) ? AV_CODEC_ID_PBM
                                          : AV_CODEC_ID_PGM;
}

static int write_pnm(const struct destination *destination, const sc_picture *picture,
                     const struct still_metadata *metadata)
{
    (void)metadata;
    static const enum AVPixelFormat by_depth_and_channels[2][4] = {
        {AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA},
        {AV_PIX_FMT_GRAY16BE, AV_PIX_FMT_YA16BE, AV_PIX_FMT_RGB48BE, AV_PIX_FMT_RGBA64BE},
    };
    const enum AVCodecID id = choose_pnm_codec(destination->output->path, picture);
    const int channels = id == AV_CODEC_ID_PAM   ? sc_channel_count(picture)
                         : id == AV_CODEC_ID_PPM ? 3
                                                 : 1;
    AVFrame *frame =
        new_frame(destination, picture,
                  id == AV_CODEC_ID_PBM ? AV_PIX_FMT_MONOWHITE
                                        : by_depth_and_channels[picture->depth > 8][channels - 1]);
    if (!frame)
        return -1;
    sc_picture held = *picture;
    bool was_transparent = false;
    /* An empty colour space is sRGB, which the pixels are by now. */
    if (held.flags & SC_ALPHA && id != AV_CODEC_ID_PAM &&
        !colour_space_flatten(&held, &(struct colour_space){0}, destination->output,
                              &was_transparent)) {
        av_frame_free(&frame);
        return fail_no_memory(destination->reporter);
    }
    if (was_transparent && !destination->output->has_ground)
        reporter_log(destination->reporter, SC_LOG_WARNING,
                     "%s cannot hold transparency; flattened on white", avcodec_get_name(id));
    if (fill_frame(frame, &held))
        reporter_log(destination->reporter, SC_LOG_WARNING, "%s holds only %s",
                     avcodec_get_name(id), id == AV_CODEC_ID_PBM ? "black and white" : "greys");
    return encode_and_write(destination, id, frame);
}

static const struct still_writer still_gif_writer = {
    .takes_grey = true,
    .takes_alpha = true,
    .takes_xmp = true,
    .takes_comments = true,
    .max_side = UINT16_MAX,
    .write = write_gif,
};

static const struct still_writer still_bmp_writer = {
    .takes_grey = true,
    .takes_alpha = true,
    .max_side = SC_MAX_SIDE,
    .write = write_bmp,
};

static const struct still_writer still_pnm_writer = {
    .takes_grey = true,
    .takes_alpha = true,
    .takes_16_bits = true,
    .max_side = SC_MAX_SIDE,
    .write = write_pnm,
};

MODULE_EXPORT const struct still_module seamcarve_still_module = {
    .version = SC_VERSION,
    .reader = &still_ffmpeg_reader,
    .writers = {[FORMAT_GIF] = &still_gif_writer,
                [FORMAT_BMP] = &still_bmp_writer,
                [FORMAT_PNM] = &still_pnm_writer},
};
