/* Writes APNG. FFmpeg compresses what changed in each frame as a PNG, whose chunks are renamed.
 * Its own APNG writer compresses each frame six ways, and can neither store a delay of zero nor
 * count the frames in a pipe. */
#include <errno.h>
#include <unistd.h>

#include <libavutil/intreadwrite.h>

#include "media/io/boxes.h"
#include "media/io/io.h"
#include "media/metadata/text.h"
#include "media/modules/ffmpeg/animation/format.h"
#include "media/still/input.h"

struct apng_writer {
    const struct animation_header *header;
    struct reporter *reporter;
    int spool; /* holds the frames, since their count comes before them */
    uint32_t frame_count, sequence;
};

static struct span chunks_of(const AVPacket *png)
{
    return span_skip(span_of_memory(png->data, (size_t)png->size), PNG_SIGNATURE_BYTES);
}

static int copy_chunks(struct output_file *file, struct span rest, const char *tags)
{
    for (struct box chunk; png_next(&rest, &chunk);)
        if (box_is_among(&chunk, tags) &&
            output_file_write(file, rest.memory + chunk.start, (size_t)(rest.start - chunk.start)))
            return -1;
    return 0;
}

static int spool_chunk(void *state, const struct png_chunk *chunk)
{
    const struct apng_writer *writer = state;
    uint8_t start[CHUNK_DATA + sizeof chunk->head], checksum[4];
    AV_WB32(start, chunk->head_size + chunk->body_size);
    memcpy(start + CHUNK_TAG, chunk->name, 4);
    memcpy(start + CHUNK_DATA, chunk->head, chunk->head_size);
    AV_WB32(checksum, extend_checksum(extend_checksum(0, start + CHUNK_TAG, 4 + chunk->head_size),
                                      chunk->body, chunk->body_size));
    if (io_write_all(writer->spool, start, CHUNK_DATA + chunk->head_size) ||
        io_write_all(writer->spool, chunk->body, chunk->body_size) ||
        io_write_all(writer->spool, checksum, sizeof checksum))
        return fail_output_errno(writer->reporter, "cannot write a temporary file", errno);
    return 0;
}

/* All but IDAT get the next sequence number before their data. */
static int spool_frame_chunk(struct apng_writer *writer, const char *tag, const uint8_t *data,
                             size_t size)
{
    struct png_chunk chunk = {tag, {0}, strcmp(tag, "IDAT") ? SEQUENCE_BYTES : 0, data, size};
    AV_WB32(chunk.head, writer->sequence);
    writer->sequence += chunk.head_size > 0;
    return spool_chunk(writer, &chunk);
}

static int spool_frame(struct apng_writer *writer, const AVPacket *png, struct area area,
                       AVRational delay)
{
    if (delay.num > UINT16_MAX || delay.den > UINT16_MAX)
        av_reduce(&delay.num, &delay.den, delay.num, delay.den, UINT16_MAX);
    uint8_t control[22] = {0}; /* ends with: no disposal, no blending */
    AV_WB32(control, area.right - area.left);
    AV_WB32(control + 4, area.bottom - area.top);
    AV_WB32(control + 8, area.left);
    AV_WB32(control + 12, area.top);
    AV_WB16(control + 16, delay.num);
    AV_WB16(control + 18, delay.den);
    if (spool_frame_chunk(writer, "fcTL", control, sizeof control))
        return -1;
    struct span rest = chunks_of(png);
    for (struct box chunk; png_next(&rest, &chunk);)
        if (box_is(&chunk, "IDAT") &&
            spool_frame_chunk(writer, writer->frame_count ? "fdAT" : "IDAT",
                              png->data + chunk.content.start, span_size(chunk.content)))
            return -1;
    writer->frame_count++;
    return 0;
}

static int write_header(const struct animation_header *header, const AVPacket *png)
{
    struct output_file *file = header->destination->file;
    if (output_file_write(file, png->data, PNG_SIGNATURE_BYTES) ||
        copy_chunks(file, chunks_of(png), "IHDRiCCP"))
        return -1;
    /* Anamorphic pixels have been made square, so their old density no longer applies. */
    const bool keeps_density =
        !header->destination->output->strip && !density_is_anamorphic(header->density);
    return copy_chunks(file, header->png_chunks,
                       keeps_density ? "sRGBgAMAcHRMcICPpHYs" : "sRGBgAMAcHRMcICP");
}

static int put_frame(void *state, const struct animation_step *step)
{
    struct apng_writer *writer = state;
    const struct blob *icc = &writer->header->metadata.icc;
    const struct area changed = animation_changed_area(step);
    AVFrame *part = animation_crop(step->frame, changed);
    if (part && !step->previous && icc->size) {
        AVFrameSideData *side = av_frame_new_side_data(part, AV_FRAME_DATA_ICC_PROFILE, icc->size);
        if (side)
            memcpy(side->data, icc->bytes, icc->size);
        else
            av_frame_free(&part);
    }
    if (!part)
        return fail_no_memory(writer->reporter);
    AVPacket *png = animation_compress(writer->reporter, AV_CODEC_ID_PNG, "pred=mixed", part);
    const bool failed = !png || (!step->previous && write_header(writer->header, png)) ||
                        spool_frame(writer, png, changed, step->delay);
    av_packet_free(&png);
    av_frame_free(&part);
    return failed ? -1 : 0;
}

static int open_apng(void *state, const struct animation_header *header)
{
    struct apng_writer *writer = state;
    writer->header = header;
    writer->reporter = header->destination->reporter;
    writer->spool = source_scratch_file(writer->reporter);
    return writer->spool < 0 ? -1
                             : metadata_write_png_chunks(&header->metadata, spool_chunk, writer);
}

static int finish_apng(void *state)
{
    static const uint8_t end[] = {0, 0, 0, 0, 'I', 'E', 'N', 'D', 0xae, 0x42, 0x60, 0x82};
    const struct apng_writer *writer = state;
    struct output_file *file = writer->header->destination->file;
    uint8_t control[20] = {0, 0, 0, 8, 'a', 'c', 'T', 'L'};
    AV_WB32(control + 8, writer->frame_count);
    AV_WB32(control + 12, writer->header->plays);
    AV_WB32(control + 16, extend_checksum(0, control + 4, 12));
    if (output_file_write(file, control, sizeof control))
        return -1;

    uint8_t buffer[1 << 16];
    ptrdiff_t count = lseek(writer->spool, 0, SEEK_SET);
    while (count >= 0 && (count = io_read(writer->spool, buffer, sizeof buffer)) > 0)
        if (output_file_write(file, buffer, (size_t)count))
            return -1;
    if (count < 0)
        return fail_output_errno(writer->reporter, "cannot read a temporary file", errno);
    return output_file_write(file, end, sizeof end);
}

static void close_apng(void *state)
{
    const struct apng_writer *writer = state;
    if (writer->spool >= 0)
        close(writer->spool);
}

const struct animation_format animation_apng = {
    .name = "APNG",
    .max_side = INT_MAX,
    .shortest_delay_ms = 11,
    .keeps_short_delays = true,
    .holds_profile = true,
    .room = {.takes_exif = true, .takes_xmp = true, .takes_text = true},
    .state_size = sizeof(struct apng_writer),
    .open = open_apng,
    .put = put_frame,
    .finish = finish_apng,
    .close = close_apng,
};
