#include "media/modules/ffmpeg/output/container.h"

/* What FFmpeg has an atom for. */
#define ATOM_TAGS "title,artist,album,date,comment,genre,copyright,keywords,location,"
#define MOV_TAGS ATOM_TAGS "author,make,model"
#define MP4_TAGS                                                                                   \
    ATOM_TAGS                                                                                      \
    "album_artist,composer,encoding_tool,grouping,lyrics,description,synopsis,show,"               \
    "episode_id,network,episode_sort,season_number,media_type,hd_video,gapless_playback,"          \
    "compilation,track,disc,tmpo"

#define MP4_AUDIO "aac,ac3,eac3,alac"
#define MOV_AUDIO                                                                                  \
    MP4_AUDIO ",pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_s32be,pcm_f32le,pcm_f32be"

static const struct container containers[FORMAT_COUNT] = {
    [FORMAT_MP4] = {"mp4", "h264,hevc,vp9,av1", "h264", AV_CODEC_ID_AAC, MP4_AUDIO,
                    AV_CODEC_ID_MOV_TEXT, .hides_lead_in = true, .holds_projection = true,
                    .kept_tags = MP4_TAGS},
    [FORMAT_MOV] = {"mov", "h264,hevc,prores,ffv1", "h264", AV_CODEC_ID_AAC, MOV_AUDIO,
                    AV_CODEC_ID_MOV_TEXT, .hides_lead_in = true, .kept_tags = MOV_TAGS,
                    .lost_roles = TRACK_ROLES},
    [FORMAT_MKV] = {"matroska", "h264,hevc,vp9,av1,prores,ffv1", "h264", AV_CODEC_ID_AAC,
                    .fallback_text = AV_CODEC_ID_SUBRIP, .tags_fields = true,
                    .holds_projection = true, .holds_vp9_alpha = true},
    [FORMAT_WEBM] = {"webm", "vp9,av1", "vp9", AV_CODEC_ID_OPUS,
                     .fallback_text = AV_CODEC_ID_WEBVTT, .holds_projection = true,
                     .lost_roles = TRACK_ROLES & ~AV_DISPOSITION_FORCED, .holds_vp9_alpha = true},
    [FORMAT_Y4M] = {"yuv4mpegpipe", "", "wrapped_avframe", AV_CODEC_ID_NONE, .raw = true,
                    .untagged = true, .tags_fields = true, .kept_tags = ""},
    [FORMAT_NUT] = {"nut", "", "rawvideo", AV_CODEC_ID_AAC, .fallback_text = AV_CODEC_ID_TEXT,
                    .untagged = true, .only_limited_range = true,
                    .lost_roles = TRACK_ROLES & ~AV_DISPOSITION_COMMENT},
};

const struct container *container_of(const struct format *format)
{
    return &containers[format->id];
}
