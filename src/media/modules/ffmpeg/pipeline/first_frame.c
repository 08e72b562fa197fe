/* Makes a photo of a video, for formats that hold only one picture. */
#include "media/modules/ffmpeg/input/frame_reader.h"
#include "media/modules/ffmpeg/input/preparer.h"
#include "media/modules/ffmpeg/output/metadata.h"
#include "media/modules/ffmpeg/output/srgb.h"
#include "media/modules/ffmpeg/pipeline/pipeline.h"
#include "media/modules/ffmpeg/pipeline/state.h"
#include "media/still/input.h"

/* Converts to packed sRGB, since few still formats can record a video's colour space. */
static int pack_as_srgb(const struct video_input *input, AVFrame **frame, struct still_input *still)
{
    struct frame_layout layout = input->cropped;
    struct srgb_converter colours = {0};
    struct scaler scaler = {0};
    /* An unusable profile leaves the colours as they are. */
    int status = srgb_converter_open(&colours, &input->coding, &layout);
    const struct frame_layout to = layout_as_packed_rgb(layout);
    if (status != AVERROR(ENOMEM) && (status = srgb_converter_apply(&colours, frame)) >= 0)
        status = scaler_conform(&scaler, frame, &layout, &to);
    srgb_converter_close(&colours);
    scaler_release(&scaler);
    if (status < 0)
        return fail_input(input->reporter, "cannot convert its frame: %s", av_err2str(status));
    const sc_picture packed = picture_of_frame(*frame, &to);
    if (sc_picture_alloc(&still->storage, &packed) != SC_OK)
        return fail_no_memory(input->reporter);
    sc_picture_copy(still->storage, &packed);
    still->picture = *still->storage;
    still->is_decoded = true;
    const int bits = av_pix_fmt_desc_get(input->coding.format)->comp[0].depth;
    still->metadata.significant_bits = packed.depth == 16 && bits > 8 && bits < 16 ? bits : 0;
    if (coding_is_hdr(&input->coding))
        reporter_log(input->reporter, SC_LOG_WARNING, "is HDR; its still is tone-mapped to sRGB");
    return 0;
}

int first_frame_read(struct video_input *input, struct still_input *still)
{
    struct frame_reader reader = {0};
    struct preparer preparer = {0};
    struct timed_frame first = {0};
    *still = (struct still_input){.reporter = input->reporter, .source = input->source};
    int status = frame_reader_open(&reader, input, 1) || frame_reader_next(&reader, &first) ||
                 frame_reader_conclude(&reader) || preparer_open(&preparer, input, first.frame);
    /* The start has moved to the nearest frame, and masks and maps must follow it. */
    if (!status && input->source->rules.start_us)
        input->source->rules.start_us = pipeline_time_us(input, first.time.start);
    /* A photo is one field, with the rows between interpolated. */
    preparer.keeps_fields = false;
    preparer.warned_of_fields = true;
    status = status || preparer_convert(&preparer, &first.frame, NULL) ||
             pack_as_srgb(input, &first.frame, still) ||
             video_metadata_read(&still->metadata, input, true);
    av_frame_free(&first.frame);
    preparer_close(&preparer);
    frame_reader_close(&reader);
    return -status;
}
