#include "media/modules/ffmpeg/output/tags.h"

#include <libavutil/avstring.h>
#include <libavutil/timecode.h>

#include "media/metadata/names.h"
#include "media/modules/ffmpeg/output/container.h"
#include "media/modules/ffmpeg/output/language.h"

/* The stars match the language that Matroska appends. XMP is written anew elsewhere. */
#define STALE_IN_FILE "major_brand*,minor_version*,compatible_brands*,encoder*,xmp*"
#define STALE_IN_COPY "duration*,vendor_id*"
#define STALE_WHEN_ALTERED                                                                         \
    STALE_IN_COPY ",encoder*,bps*,number_of_*,_statistics_*,rotate*,alpha_mode*,stereo_mode*,"     \
                  "variant_bitrate*"

/* The first after NULL, and NULL after the last. */
static const AVDictionaryEntry *next_tag(const AVDictionary *tags, const AVDictionaryEntry *tag)
{
    return av_dict_get(tags, "", tag, AV_DICT_IGNORE_SUFFIX);
}

enum list_use { ALL_BUT_THESE, ONLY_THESE };

static int copy_tags(AVDictionary **target, const AVDictionary *source, enum list_use use,
                     const char *names)
{
    for (const AVDictionaryEntry *tag = NULL; (tag = next_tag(source, tag));)
        if (name_is_among(tag->key, names) == (use == ONLY_THESE) &&
            av_dict_set(target, tag->key, tag->value, 0) < 0)
            return AVERROR(ENOMEM);
    return 0;
}

int tags_copy_for_stream(AVStream *target, const AVStream *source, bool altered, bool strip)
{
    target->disposition = source->disposition;
    if (strip)
        return copy_tags(&target->metadata, source->metadata, ONLY_THESE,
                         "language*,filename*,mimetype*");
    return copy_tags(&target->metadata, source->metadata, ALL_BUT_THESE,
                     altered ? STALE_WHEN_ALTERED : STALE_IN_COPY);
}

const char *tags_timecode(const AVFormatContext *file)
{
    const AVDictionaryEntry *tag = av_dict_get(file->metadata, "timecode", NULL, 0);
    for (unsigned i = 0; !tag && i < file->nb_streams; i++)
        tag = av_dict_get(file->streams[i]->metadata, "timecode", NULL, 0);
    return tag ? tag->value : NULL;
}

bool tags_need_own_names(const AVFormatContext *output)
{
    for (unsigned i = 0; i < output->nb_streams; i++)
        if (output->streams[i]->disposition & AV_DISPOSITION_ATTACHED_PIC)
            return false;
    return av_dict_get(output->metadata, "com.", NULL, AV_DICT_IGNORE_SUFFIX);
}

/* Whether the key, without Apple's prefix, Matroska's parents or a language, is in `names`. */
static bool is_named(const char *key, const char *names)
{
    av_stristart(key, "com.apple.quicktime.", &key);
    const char *parent_end = strrchr(key, '/');
    char name[40];
    av_strlcpy(name, parent_end ? parent_end + 1 : key, sizeof name);
    char *language = strchr(name, '-');
    if (language && strcspn(language + 1, "-") <= 3)
        *language = '\0';
    return name_is_among(name, names);
}

/* Only the tags that are known to tell nothing of a place, a device or its owner are safe. */
static bool is_private(const AVDictionaryEntry *tag)
{
    static const char safe[] =
        /* The work */
        "title,subtitle,displayname,sort_*,description,synopsis,summary,comment,information,"
        "keywords,subject,genre,mood,category,lyrics,album,grouping,show,episode_*,season_number,"
        "part_number,total_parts,track,disc,compilation,media_type,content_type,rating,law_rating,"
        "tmpo,bpm,imdb,tmdb,tvdb,isrc,url,"
        /* Credit */
        "copyright,production_copyright,license,terms_of_use,disclaimer,credits,artist,author,"
        "album_artist,composer,performer,lead_performer,actor,character,director,producer,"
        "director_of_photography,executive_producer,written_by,screenplay_by,edited_by,publisher,"
        "production_studio,distributed_by,network,service_name,service_provider,"
        /* Dates */
        "date,year,creation_time,creationdate,date_recorded,date_released,timecode,"
        /* For players */
        "language,filename,mimetype,hd_video,gapless_playback,replaygain_*,r128_*,bps,number_of_*";
    /* Cameras write their position as a comment. */
    return !is_named(tag->key, safe) || text_holds_encoded_data(tag->value) ||
           (is_named(tag->key, "comment,information") &&
            text_is_figures(tag->value, strlen(tag->value)));
}

static const char *find_in(const AVDictionary *tags, const char *names)
{
    for (const AVDictionaryEntry *tag = NULL; (tag = next_tag(tags, tag));)
        if (is_named(tag->key, names) && !strchr(tag->key, '/') && !is_private(tag))
            return tag->value;
    return NULL;
}

const char *tags_find(const AVFormatContext *file, const char *names)
{
    const char *value = find_in(file->metadata, names);
    for (unsigned i = 0; !value && i < file->nb_streams; i++)
        if (file->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO)
            value = find_in(file->streams[i]->metadata, names);
    return value;
}

static int drop_private(AVDictionary **tags, unsigned *count)
{
    AVDictionary *kept = NULL;
    int status = 0;
    for (const AVDictionaryEntry *tag = NULL; status >= 0 && (tag = next_tag(*tags, tag));)
        if (is_private(tag))
            ++*count;
        else
            status = av_dict_set(&kept, tag->key, tag->value, 0);
    av_dict_free(tags);
    *tags = kept;
    return status;
}

unsigned tags_count_lost(const AVFormatContext *source, const char *kept,
                         const struct media_output *output)
{
    unsigned count = 0;
    for (const AVDictionaryEntry *tag = NULL; (tag = next_tag(source->metadata, tag));)
        count += !is_named(tag->key, kept) &&
                 !name_is_among(tag->key, STALE_IN_FILE ",creation_time*,software*,timecode*") &&
                 !(output->strip_private && is_private(tag));
    return count;
}

/* Copies the chapters in the excerpt, cut to it. With `strip`, only their titles are kept. */
static int copy_chapters(AVFormatContext *target, const struct video_input *input, bool strip)
{
    const AVFormatContext *source = input->container;
    if (!source->nb_chapters)
        return 0;
    if (!(target->chapters = av_calloc(source->nb_chapters, sizeof(AVChapter *))))
        return AVERROR(ENOMEM);

    for (unsigned i = 0; i < source->nb_chapters; i++) {
        const AVChapter *old = source->chapters[i];
        /* A negative origin is only the audio encoder's delay, which chapter times ignore. */
        const int64_t origin = FFMAX(video_input_zero(input, old->time_base), 0);
        const int64_t limit = video_input_limit(input, old->time_base);
        const int64_t start = av_sat_sub64(old->start, origin),
                      end = av_sat_sub64(old->end, origin);
        /* Moving the cut to a frame must not leave a sliver of the neighbouring chapter. */
        const int64_t sliver = av_rescale_q(input->excerpt.slack + input->excerpt.lead,
                                            input->time_base, old->time_base);
        if (input->excerpt.is_part && ((start < 0 && end <= sliver) || start >= limit - sliver))
            continue;
        AVChapter *chapter = av_mallocz(sizeof *chapter);
        if (!chapter)
            return AVERROR(ENOMEM);
        target->chapters[target->nb_chapters++] = chapter;
        chapter->id = target->nb_chapters;
        chapter->time_base = old->time_base;
        chapter->start = start > sliver || !input->excerpt.is_part ? FFMAX(start, 0) : 0;
        chapter->end = FFMAX(FFMIN(end, limit), chapter->start);
        const int status = strip
                               ? copy_tags(&chapter->metadata, old->metadata, ONLY_THESE, "title*")
                               : av_dict_copy(&chapter->metadata, old->metadata, 0);
        if (status < 0)
            return status;
    }
    return 0;
}

/* A timecode is valid only if the first frame and the frame rate are unchanged. */
static bool timecode_holds(const char *timecode, const struct destination *destination,
                           const struct video_input *input)
{
    if (container_of(destination->format)->raw || input->source->rules.start_us ||
        video_input_changes_rate(input))
        return false;
    return !is_mp4_family(destination) ||
           av_timecode_init_from_string(&(AVTimecode){0}, input->frame_rate, timecode, NULL) >= 0;
}

int tags_complete(AVFormatContext *output, const struct destination *destination,
                  const struct video_input *input, unsigned *private_count)
{
    const bool strip = destination->output->strip;
    int status = 0;
    if (!destination->is_view && !strip)
        status =
            copy_tags(&output->metadata, input->container->metadata, ALL_BUT_THESE, STALE_IN_FILE);
    if (status >= 0 && !destination->is_view && !container_of(destination->format)->raw)
        status = copy_chapters(output, input, strip);
    for (unsigned i = 0; status >= 0 && i < output->nb_streams; i++)
        status = language_respell(output->streams[i], destination);
    if (status >= 0 && destination->output->strip_private) {
        status = drop_private(&output->metadata, private_count);
        for (unsigned i = 0; status >= 0 && i < output->nb_streams; i++)
            status = drop_private(&output->streams[i]->metadata, private_count);
        for (unsigned i = 0; status >= 0 && i < output->nb_chapters; i++)
            status = drop_private(&output->chapters[i]->metadata, private_count);
    }
    const char *timecode = tags_timecode(output);
    if (timecode && !timecode_holds(timecode, destination, input)) {
        av_dict_set(&output->metadata, "timecode", NULL, 0);
        for (unsigned i = 0; i < output->nb_streams; i++)
            av_dict_set(&output->streams[i]->metadata, "timecode", NULL, 0);
    }
    return status;
}
