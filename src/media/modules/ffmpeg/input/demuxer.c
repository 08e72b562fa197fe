#include "media/modules/ffmpeg/input/demuxer.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

#include <libavutil/avstring.h>

enum { IO_BUFFER_SIZE = 64 * 1024, CANCEL_CHECK_MS = 100, MAX_ERRORS_IN_A_ROW = 64 };

enum { MAX_BYTES_AHEAD = 32 << 20, MAX_REPLAY_BYTES = 128 << 20 };

/* The video may begin after much audio, if it starts late or its encoder held it back. Probing
 * buffers all that it reads, so these limits are raised only when needed. */
static const struct probe_limit {
    int megabytes, seconds;
} probe_limits[] = {{5, 60}, {40, INT_MAX}, {320, INT_MAX}};

enum { PROBE_ATTEMPTS = FF_ARRAY_ELEMS(probe_limits) };

/* Only containers that hold their own data: playlists would open other files and the network. */
static const char video_containers[] = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,nut,yuv4mpegpipe,"
                                       "ivf,mxf,dv,rm,wtv,h264,hevc,m4v,mpegvideo,obu,av1";
static const char sound_containers[] = "wav,w64,mp3,flac,aac,ac3,eac3,aiff,caf,au,amr,wv";

#define CUT_SHORT "is cut short (--salvage carves what is there)"

/* Whoever feeds the pipe may be idle for ever, and must not keep a failed job waiting. */
static bool wait_for_pipe(const struct demuxer *demuxer)
{
    const struct source *source = demuxer->source;
    struct pollfd pipe = {.fd = source->fd, .events = POLLIN};
    while (!demuxer->cancelled)
        if (source->head_given < source->head_size || poll(&pipe, 1, CANCEL_CHECK_MS))
            return true;
    return false;
}

static void record(struct demuxer *demuxer, const uint8_t *bytes, unsigned count)
{
    const unsigned size = demuxer->replay_size + count;
    uint8_t *replay = size <= MAX_REPLAY_BYTES
                          ? av_fast_realloc(demuxer->replay, &demuxer->replay_capacity, size)
                          : NULL;
    demuxer->is_recording = replay;
    if (replay) {
        memcpy(replay + demuxer->replay_size, bytes, count);
        demuxer->replay = replay;
        demuxer->replay_size = size;
    }
}

static ptrdiff_t read_pipe(struct demuxer *demuxer, uint8_t *bytes, int size)
{
    if (demuxer->position < demuxer->replay_size) {
        const ptrdiff_t count = FFMIN(size, demuxer->replay_size - demuxer->position);
        memcpy(bytes, demuxer->replay + demuxer->position, (size_t)count);
        return count;
    }
    if (!wait_for_pipe(demuxer)) {
        errno = ECANCELED;
        return -1;
    }
    const ptrdiff_t count = source_read(demuxer->source, bytes, (size_t)size);
    if (count > 0 && demuxer->is_recording) {
        record(demuxer, bytes, (unsigned)count);
    } else if (count > 0) {
        av_freep(&demuxer->replay);
        demuxer->replay_size = demuxer->replay_capacity = 0;
    }
    return count;
}

static int read_bytes(void *opaque, uint8_t *bytes, int size)
{
    struct demuxer *demuxer = opaque;
    const ptrdiff_t count = demuxer->source->is_pipe ? read_pipe(demuxer, bytes, size)
                                                     : pread(demuxer->source->fd, bytes,
                                                             (size_t)size, demuxer->position);
    if (count < 0)
        return AVERROR(demuxer->read_error = errno);
    demuxer->position += count;
    return count ? (int)count : AVERROR_EOF;
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence)
{
    struct demuxer *demuxer = opaque;
    if (whence & AVSEEK_SIZE)
        return demuxer->source->size;
    whence &= ~AVSEEK_FORCE;
    const int64_t base = whence == SEEK_CUR   ? demuxer->position
                         : whence == SEEK_END ? demuxer->source->size
                                              : 0;
    const int64_t position = av_sat_add64(base, offset);
    /* Refused here, since pread() would fail and the damage would be reported as an I/O error. */
    if (position < 0 || position > INT64_MAX / 2)
        return AVERROR(EINVAL);
    return demuxer->position = position;
}

static int refuse_to_open(AVFormatContext *container, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options)
{
    (void)container, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

/* Reports a read error or a lack of memory, neither of which is damage to the file. */
static int check_machine(const struct demuxer *demuxer, int status)
{
    struct reporter *reporter = demuxer->source->reporter;
    if (demuxer->read_error)
        return fail_input_errno(reporter, "cannot read", demuxer->read_error);
    return status == AVERROR(ENOMEM) ? fail_no_memory(reporter) : 0;
}

/* FFmpeg never learns the file's name, so only content counts and no name is special. */
static int recognise(struct demuxer *demuxer, const AVInputFormat **format)
{
    struct reporter *reporter = demuxer->source->reporter;
    uint8_t *buffer = av_malloc(IO_BUFFER_SIZE);
    if (buffer)
        demuxer->io = avio_alloc_context(buffer, IO_BUFFER_SIZE, 0, demuxer, read_bytes, NULL,
                                         demuxer->source->is_pipe ? NULL : seek_bytes);
    if (!demuxer->io) {
        av_free(buffer);
        return fail_no_memory(reporter);
    }
    const int status = av_probe_input_buffer2(demuxer->io, format, "", NULL, 0, 0);
    if (check_machine(demuxer, status))
        return -1;
    if (status >= 0 && av_match_list((*format)->name, sound_containers, ',') > 0)
        return fail_input(reporter, "has no video, only sound or data");
    if (status < 0 || av_match_list((*format)->name, video_containers, ',') <= 0)
        return fail_input(reporter, "is not a photo or video in a supported format");
    return 0;
}

/* FFmpeg's limit counts padding too, and its refusal looks like damage. So it is set high, only as
 * a guard against huge allocations, and source_check_size() enforces the real limit. */
int64_t decoder_pixel_limit(const struct source *source)
{
    const int64_t limit = av_clip64(source->rules.max_pixels, 4096 * INT64_C(4096), INT_MAX);
    return FFMIN(limit + limit / 8, INT_MAX);
}

/* Returns 0 or an AVERROR. */
static int analyse_streams(const struct source *source, AVFormatContext *container)
{
    const unsigned count = container->nb_streams;
    AVDictionary **options = count ? av_calloc(count, sizeof(AVDictionary *)) : NULL;
    if (count && !options)
        return AVERROR(ENOMEM);
    int status = 0;
    for (unsigned i = 0; i < count && status >= 0; i++)
        status = av_dict_set_int(&options[i], "max_pixels", decoder_pixel_limit(source), 0);
    if (status >= 0)
        status = avformat_find_stream_info(container, options);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    av_free(options);
    return status;
}

static int fail_opening(const struct demuxer *demuxer, int status)
{
    struct reporter *reporter = demuxer->source->reporter;
    if (check_machine(demuxer, status))
        return -1;
    if (demuxer->cut_short)
        return fail_input(reporter, "is cut short, and its header or index is lost");
    return fail_input(reporter, "is damaged or cut short: %s", av_err2str(status));
}

static int open_within(struct demuxer *demuxer, AVFormatContext **container,
                       struct probe_limit limit)
{
    struct source *source = demuxer->source;
    const AVInputFormat *format = NULL;
    if (recognise(demuxer, &format))
        return -1;
    demuxer->cut_short = truncation_in_structure(source, format);

    if (!(*container = avformat_alloc_context()))
        return fail_no_memory(source->reporter);
    (*container)->pb = demuxer->io;
    (*container)->io_open = refuse_to_open;
    (*container)->probesize = limit.megabytes * INT64_C(1000000);
    (*container)->max_analyze_duration = limit.seconds * (int64_t)AV_TIME_BASE;
    /* With this option, MP4's demuxer gives a video's XMP as the tag "xmp". */
    AVDictionary *options = NULL;
    if (av_dict_set(&options, "export_xmp", "1", 0) < 0)
        return fail_no_memory(source->reporter);
    int status = avformat_open_input(container, "", format, &options);
    av_dict_free(&options);
    if (status < 0)
        return fail_opening(demuxer, status);
    demuxer->cut_short |= truncation_in_index(source, *container);
    if (demuxer->cut_short && !source->rules.salvage)
        return fail_input(source->reporter, CUT_SHORT);
    for (unsigned i = 0; i < (*container)->nb_streams; i++) {
        const AVCodecParameters *coded = (*container)->streams[i]->codecpar;
        if (is_moving_picture((*container)->streams[i]) && coded->width > 0 && coded->height > 0 &&
            source_check_size(source, coded->width, coded->height))
            return -1;
    }

    /* These demuxers skip damaged data, and report that only in the log. */
    if (av_match_list(format->name, "matroska,nut", ',') > 0)
        (*container)->opaque = &demuxer->errors; /* see ffmpeg_silence() */
    status = analyse_streams(source, *container);
    return status < 0 ? fail_opening(demuxer, status) : 0;
}

static bool must_probe_further(const struct demuxer *demuxer, const AVFormatContext *container,
                               int attempt)
{
    /* Without a header, a stream is unknown until its first packet. */
    bool picture_may_follow = container->ctx_flags & AVFMTCTX_NOHEADER;
    bool has_picture = false, lacks_sound = false;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        const AVCodecParameters *coded = container->streams[i]->codecpar;
        lacks_sound |= coded->codec_type == AVMEDIA_TYPE_AUDIO && coded->sample_rate <= 0;
        if (is_moving_picture(container->streams[i])) {
            has_picture |= coded->width > 0 && coded->height > 0 && coded->format >= 0;
            picture_may_follow |= avcodec_find_decoder(coded->codec_id) != NULL;
        }
    }
    const bool lacks_picture = !has_picture && picture_may_follow;
    if (demuxer->source->is_pipe)
        return demuxer->is_recording && lacks_picture;
    /* Broadcasts announce audio that never comes, so missing audio gets only one more attempt. */
    return attempt + 1 < PROBE_ATTEMPTS && (lacks_picture || (!attempt && lacks_sound));
}

static void close_io(struct demuxer *demuxer)
{
    if (demuxer->io)
        av_freep(&demuxer->io->buffer);
    avio_context_free(&demuxer->io);
}

/* FFmpeg cannot resume probing, so each attempt starts from the first byte. */
int demuxer_open(struct demuxer *demuxer, AVFormatContext **container, struct source *source)
{
    demuxer->source = source;
    for (int attempt = 0;; attempt++) {
        demuxer->is_recording = source->is_pipe && attempt + 1 < PROBE_ATTEMPTS;
        if (open_within(demuxer, container, probe_limits[attempt]))
            return -1;
        if (!must_probe_further(demuxer, *container, attempt))
            break;
        avformat_close_input(container);
        close_io(demuxer);
        demuxer->position = 0;
        demuxer->errors = 0;
    }
    demuxer->is_recording = false;
    return 0;
}

int demuxer_fail_undescribed(const struct source *source, int64_t position)
{
    const int megabytes = probe_limits[PROBE_ATTEMPTS - 1].megabytes;
    if (FFMAX(source->size, position) > megabytes * INT64_C(1000000))
        return fail_input(source->reporter, "has no frame that can be decoded in its first %d MB",
                          megabytes);
    return fail_input(source->reporter, "is damaged or cut short: no frame can be decoded");
}

bool demuxer_peek(struct demuxer *demuxer, AVFormatContext *container, AVPacket *packet)
{
    av_packet_unref(packet);
    if (demuxer->status_ahead || demuxer->ahead.bytes > MAX_BYTES_AHEAD)
        return false;
    demuxer->status_ahead = av_read_frame(container, packet);
    if (!demuxer->status_ahead && !packet_list_append(&demuxer->ahead, packet))
        demuxer->status_ahead = AVERROR(ENOMEM);
    return !demuxer->status_ahead;
}

static int read_frame(struct demuxer *demuxer, AVFormatContext *container, AVPacket *packet)
{
    if (packet_list_take(&demuxer->ahead, packet))
        return 0;
    const int status = demuxer->status_ahead;
    demuxer->status_ahead = 0;
    return status ? status : av_read_frame(container, packet);
}

void demuxer_warn_of_damage(const struct demuxer *demuxer)
{
    if (demuxer->errors)
        reporter_log(demuxer->source->reporter, SC_LOG_WARNING,
                     "is damaged; skipped what cannot be read");
}

static int conclude(struct demuxer *demuxer, const AVFormatContext *container, int status)
{
    const struct source *source = demuxer->source;
    const bool gave_up = status != AVERROR_EOF && !avio_feof(demuxer->io);
    if (!gave_up)
        demuxer->cut_short |= truncation_at_end(source, container->iformat, demuxer->last,
                                                source->is_pipe ? demuxer->position : source->size);
    if (gave_up && !source->rules.salvage)
        return fail_input(source->reporter, "is damaged: %s (--salvage carves what decodes)",
                          av_err2str(status));
    if (demuxer->cut_short && !source->rules.salvage)
        return fail_input(source->reporter, CUT_SHORT);

    demuxer->errors += gave_up;
    if (demuxer->cut_short)
        reporter_log(source->reporter, SC_LOG_WARNING, "is cut short; carved what is there");
    else
        demuxer_warn_of_damage(demuxer);
    return 0;
}

int demuxer_read(struct demuxer *demuxer, AVFormatContext *container, AVPacket *packet)
{
    int status;
    for (int errors = 0; (status = read_frame(demuxer, container, packet)) < 0; errors++) {
        if (check_machine(demuxer, status))
            return -1;
        if (status == AVERROR_EOF || errors == MAX_ERRORS_IN_A_ROW)
            return conclude(demuxer, container, status);
        demuxer->errors += status != AVERROR(EAGAIN);
    }
    demuxer->last = last_packet_of(packet);
    if (container->iformat->flags & AVFMT_TS_DISCONT)
        splicer_adjust(&demuxer->splicer, container->streams[packet->stream_index], packet);
    return 1;
}

bool demuxer_seek(struct demuxer *demuxer, AVFormatContext *container, int stream_index,
                  int64_t stamp, int flags)
{
    const int status = av_seek_frame(container, stream_index, stamp, flags);
    packet_list_clear(&demuxer->ahead);
    demuxer->splicer = (struct splicer){0};
    demuxer->status_ahead = 0;
    demuxer->errors = 0;
    return status >= 0;
}

void demuxer_close(struct demuxer *demuxer)
{
    close_io(demuxer);
    av_freep(&demuxer->replay);
    packet_list_clear(&demuxer->ahead);
}
