/* A photo as the input of the pipeline: one frame, shown again and again. */
#include "media/convert.h"
#include "media/metadata/icc.h"
#include "media/modules/ffmpeg/animation/raw_stream.h"
#include "media/modules/ffmpeg/input/open.h"
#include "media/modules/ffmpeg/output/animation_writer.h"
#include "media/modules/ffmpeg/pipeline/pipeline.h"

enum { DEFAULT_FRAME_RATE = 25 };

struct still_clip {
    struct blob profile; /* empty for sRGB */
    AVPacket *pixels;    /* already as they are carved, so that every frame shares them */
    struct frame_layout layout;
};

static bool results_hold_profile(const struct destinations *destinations)
{
    for (int index = 0; index < destinations->result_count; index++) {
        const struct animation_format *format = animation_format_of(destinations->of[index].format);
        if (!format || !format->holds_profile)
            return false;
    }
    return true;
}

/* Leaves the profile of the colours in `clip`, or else makes them sRGB, as players assume. */
static enum icc_status settle_colours(struct still_clip *clip, sc_picture *picture,
                                      const struct still_metadata *metadata,
                                      const struct destinations *destinations)
{
    const enum icc_space space = picture->colour == SC_GREY ? ICC_GREY : ICC_RGB;
    struct blob *profile = &clip->profile;
    const struct png_colour *png = &metadata->png;
    enum icc_status status = ICC_DONE;
    if (png->is_narrow_range)
        convert_to_full_range(picture);
    if (cicp_is_hdr(metadata->cicp) || (metadata->cicp.present && !metadata->icc.size))
        status = icc_from_cicp(profile, metadata->cicp, space);
    else if (!metadata->icc.size && !png->has_srgb && (png->has_gamma || png->has_chromaticities))
        status = icc_from_png(profile, png, space);
    else if (!blob_set(profile, metadata->icc.bytes, metadata->icc.size))
        status = ICC_NO_MEMORY;
    icc_trim(profile);
    if (status == ICC_DONE && icc_space_of(profile) == space && !icc_is_srgb(profile)) {
        if (space == ICC_RGB && !cicp_is_hdr(metadata->cicp) && results_hold_profile(destinations))
            return ICC_DONE;
        status = icc_convert_to_srgb(profile, picture, false);
    }
    blob_clear(profile);
    return status;
}

static int prepare_pixels(struct still_clip *clip, const struct video_still *still,
                          const struct media_job *job)
{
    sc_picture *copy = orientation_apply(still->picture, (struct orientation){0});
    if (!copy)
        return fail_no_memory(job->reporter);
    const enum icc_status colours = settle_colours(clip, copy, still->metadata, job->destinations);
    if (colours == ICC_UNUSABLE)
        reporter_log(job->reporter, SC_LOG_WARNING, "its colour profile is unusable, and left out");

    const struct frame_layout packed =
        layout_from_tags(copy->width, copy->height, pixel_format_of_packed(copy), AVCOL_RANGE_JPEG,
                         AVCOL_SPC_UNSPECIFIED);
    clip->layout = layout_in_format(packed, pixel_format_for_carving(packed.format, false));
    AVFrame *frame = frame_of_picture(copy, packed.format);
    struct scaler scaler = {0};
    const bool is_ready = colours != ICC_NO_MEMORY && frame &&
                          scaler_conform(&scaler, &frame, &packed, &clip->layout) >= 0 &&
                          (clip->pixels = av_packet_alloc()) &&
                          raw_stream_pack(clip->pixels, frame);
    scaler_release(&scaler);
    av_frame_free(&frame);
    return is_ready ? 0 : fail_no_memory(job->reporter);
}

static int describe_clip(struct video_input *input, const struct still_clip *clip,
                         const struct video_still *still)
{
    input->still = clip->pixels;
    input->still_metadata = still->metadata;
    const AVRational rate = still->fps_num ? (AVRational){still->fps_num, still->fps_den}
                                           : (AVRational){DEFAULT_FRAME_RATE, 1};
    const int64_t frames = FFMAX(av_rescale_q(still->length_us, AV_TIME_BASE_Q, av_inv_q(rate)), 1);
    const struct raw_stream raw = {
        .width = clip->layout.width,
        .height = clip->layout.height,
        .format = clip->layout.format,
        .time_base = av_inv_q(rate),
        .frame_rate = rate,
        .frames = frames,
        .duration = frames,
        .icc_profile = {clip->profile.bytes, clip->profile.size},
    };
    if (raw_stream_describe(&input->container, input->reporter, &raw))
        return -1;
    if (still->aspect_num != still->aspect_den)
        input->container->streams[0]->sample_aspect_ratio =
            (AVRational){still->aspect_num, still->aspect_den};
    if (video_input_describe(input))
        return -1;
    input->is_lossless = still->metadata->lossless;
    return 0;
}

int still_clip_animate(const struct video_still *still, const struct media_job *job)
{
    struct source source = {.reporter = job->reporter, .rules.max_pixels = INT64_MAX, .fd = -1};
    struct still_clip clip = {0};
    struct video_input *input;
    const bool failed = video_input_alloc(&input, &source) || prepare_pixels(&clip, still, job) ||
                        describe_clip(input, &clip, still) || pipeline_run(input, job);
    video_input_close(input);
    av_packet_free(&clip.pixels);
    blob_clear(&clip.profile);
    return failed ? -1 : 0;
}
