/* Times the command from start to exit on an H.264 clip, as a user would run it. The shell takes
 * the names from the environment, so they need no quoting. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

#define COMMAND "\"$SEAMCARVE\" -qf --preset veryfast --crf 20 "

static void write_frame(FILE *file, const sc_picture *frame)
{
    fputs("FRAME\n", file);
    for (int i = 0; i < sc_plane_count(frame); i++) {
        struct sc_plane plane = sc_picture_plane(frame, i);
        for (int y = 0; y < plane.height; y++)
            fwrite(sc_plane_row(&plane, y), 1, (size_t)plane.width, file);
    }
}

bool make_clip(const struct footage *footage, int frames)
{
    FILE *encoder = popen(COMMAND "--classic --backend cpu -w 100% - \"$CLIP\"", "w");
    if (!encoder)
        return false;
    const sc_picture *shape = footage_frame(footage, 0);
    fprintf(encoder, "YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420\n", shape->width, shape->height);
    for (int i = 0; i < frames; i++)
        write_frame(encoder, footage_frame(footage, i));
    return pclose(encoder) == 0;
}

void print_job_settings(void)
{
    puts("Whole jobs: seamcarve -w 66% --preset veryfast --crf 20 in.mp4 out.mp4, start to exit.");
    print_usage_heading();
    putchar('\n');
}

/* What follows the key, or nothing. */
static const char *value_of(const char *stats, const char *key)
{
    const char *found = strstr(stats, key);
    return found ? found + strlen(key) : "";
}

bool measure_job(const struct trial *trial)
{
    const char *backend = sc_backend_name(trial->backend);
    char command[256], stats[4096] = "", used[8];
    snprintf(command, sizeof command,
             COMMAND "--stats -w 66%% %s --backend %s \"$CLIP\" \"$SCRATCH/%s.mp4\" 2>&1",
             trial->look == SC_LOOK_CLASSIC ? "--classic" : "", backend, backend);
    print_trial(trial);
    struct meter meter;
    meter_open(&meter);
    meter_lap(&meter);
    FILE *job = popen(command, "r");
    if (!job)
        return false;
    stats[fread(stats, 1, sizeof stats - 1, job)] = '\0';
    double frames = strtod(value_of(stats, "\"frames\":"), NULL);
    if (pclose(job) || frames < 1 ||
        sscanf(value_of(stats, "\"backend\":\""), "%7[a-z]", used) != 1) {
        printf("FAILED: %s\n", stats);
        return false;
    }
    print_usage(used, meter_lap(&meter), frames);
    putchar('\n');
    snprintf(command, sizeof command, "cd \"$SCRATCH\" && cmp cpu.mp4 %s.mp4", backend);
    return system(command) == 0;
}
