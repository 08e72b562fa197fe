#include "media/modules/ffmpeg/output/container.h"

static const struct container containers[FORMAT_COUNT] = {
    [FORMAT_MP4] = {"mp4", "movflags=+faststart", "h264,hevc,vp9,av1", "h264", AV_CODEC_ID_AAC,
                    .hides_lead_in = true},
    [FORMAT_MOV] = {"mov", "movflags=+faststart", "h264,hevc,prores,ffv1", "h264", AV_CODEC_ID_AAC,
                    .hides_lead_in = true},
    [FORMAT_MKV] = {"matroska", "", "h264,hevc,vp9,av1,prores,ffv1", "h264", AV_CODEC_ID_AAC,
                    .tags_fields = true, .holds_vp9_alpha = true},
    [FORMAT_WEBM] = {"webm", "", "vp9,av1", "vp9", AV_CODEC_ID_OPUS, .holds_vp9_alpha = true},
    /* Depths above 8 are an extension of y4m, though a common one. */
    [FORMAT_Y4M] = {"yuv4mpegpipe", "strict=-1", "", "wrapped_avframe", AV_CODEC_ID_NONE,
                    .raw = true, .untagged = true, .tags_fields = true},
    [FORMAT_NUT] = {"nut", "", "", "rawvideo", AV_CODEC_ID_AAC, .untagged = true,
                    .only_limited_range = true},
};

const struct container *container_of(const struct format *format)
{
    return &containers[format->id];
}
