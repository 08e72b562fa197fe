#include "media/video/ffmpeg_log.h"

#include <pthread.h>

#include <libavutil/log.h>

static void install(void)
{
    av_log_set_level(AV_LOG_QUIET);
}

void ffmpeg_silence(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
}
