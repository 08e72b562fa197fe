/* --crf reaches each family of encoder. No context is opened, so no device is needed. */
#include <stdio.h>

#include "media/modules/ffmpeg/output/quality.h"
#include "support.h"

enum { DEFAULT = -1 };

static char failure[128];

int fail_output(struct reporter *reporter, const char *format, ...)
{
    (void)reporter;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
    return -1;
}

static int64_t option(AVCodecContext *context, const char *name)
{
    int64_t value;
    assert_int_equal(av_opt_get_int(context, name, AV_OPT_SEARCH_CHILDREN, &value), 0);
    return value;
}

/* Skips the test if this FFmpeg lacks the encoder. */
static AVCodecContext *context_for(const char *name)
{
    const AVCodec *encoder = avcodec_find_encoder_by_name(name);
    if (!encoder)
        skip();
    assert_true(quality_has_crf(encoder));
    return avcodec_alloc_context3(encoder);
}

static void check(const char *encoder, int crf, const char *name, int expected)
{
    AVCodecContext *context = context_for(encoder);
    assert_int_equal(quality_set_crf(context, crf, NULL), 0);
    assert_int_equal(option(context, name), expected);
    assert_int_equal(context->bit_rate, 0);
    assert_false(context->flags & AV_CODEC_FLAG_QSCALE);
    avcodec_free_context(&context);
}

static void software(void **state)
{
    (void)state;
    check("libx264", 0, "crf", 0);
    check("libx264", DEFAULT, "crf", 20);
    check("libx265", DEFAULT, "crf", 22);
    check("libvpx-vp9", DEFAULT, "crf", 28);
    check("libvpx", 63, "crf", 63);
    check("libaom-av1", DEFAULT, "crf", 26);
    check("libsvtav1", DEFAULT, "crf", 28);
    check("libsvtav1", 0, "crf", 1);
    check("librav1e", 63, "qp", 255);
}

static void nvenc(void **state)
{
    (void)state;
    enum { VBR = 1 };
    check("h264_nvenc", 31, "cq", 31);
    check("h264_nvenc", 31, "rc", VBR);
    check("h264_nvenc", 31, "global_quality", 0);
    check("h264_nvenc", 0, "cq", 1);
    check("hevc_nvenc", DEFAULT, "cq", 22);
}

static void quick_sync(void **state)
{
    (void)state;
    check("h264_qsv", 31, "global_quality", 31);
    check("hevc_qsv", 0, "global_quality", 1);
    check("vp9_qsv", 63, "global_quality", 51);
}

static void vaapi(void **state)
{
    (void)state;
    enum { CQP = 1 };
    check("h264_vaapi", 31, "global_quality", 31);
    check("hevc_vaapi", 31, "rc_mode", CQP);
    check("vp9_vaapi", 21, "global_quality", 85);
}

/* Few builds of FFmpeg for Linux have AMF and none has VideoToolbox, so these two use stand-ins. */
static void amf_without_b_frames(void **state)
{
    (void)state;
    enum { CQP = 7 };
    struct amf {
        const AVClass *class;
        int rc, qp_i, qp_p;
    };
    static const AVOption options[] = {
        {"rc", "", offsetof(struct amf, rc), AV_OPT_TYPE_INT, .max = CQP, .unit = "rc"},
        {"cqp", "", 0, AV_OPT_TYPE_CONST, {.i64 = CQP}, .unit = "rc"},
        {"qp_i", "", offsetof(struct amf, qp_i), AV_OPT_TYPE_INT, .max = 255},
        {"qp_p", "", offsetof(struct amf, qp_p), AV_OPT_TYPE_INT, .max = 255},
        {0},
    };
    const AVClass class = {"amf", av_default_item_name, options, .version = LIBAVUTIL_VERSION_INT};
    struct amf amf = {.class = &class};
    AVCodec encoder = {.name = "hevc_amf", .id = AV_CODEC_ID_HEVC, .priv_class = &class};
    AVCodecContext context = {avcodec_get_class(), .codec = &encoder, .priv_data = &amf};
    assert_int_equal(quality_set_crf(&context, 31, NULL), 0);
    assert_true(amf.rc == CQP && amf.qp_i == 31 && amf.qp_p == 31);

    encoder = (AVCodec){.name = "av1_amf", .id = AV_CODEC_ID_AV1, .priv_class = &class};
    assert_int_equal(quality_set_crf(&context, 21, NULL), 0);
    assert_true(amf.qp_i == 85 && amf.qp_p == 85);
}

static void videotoolbox_counts_the_other_way(void **state)
{
    (void)state;
    const AVCodec encoder = {.name = "h264_videotoolbox", .id = AV_CODEC_ID_H264};
    AVCodecContext context = {avcodec_get_class(), .codec = &encoder};
    assert_int_equal(quality_set_crf(&context, 0, NULL), 0);
    assert_true(context.flags & AV_CODEC_FLAG_QSCALE);
    assert_int_equal(context.global_quality, 100 * FF_QP2LAMBDA);
    assert_int_equal(quality_set_crf(&context, 51, NULL), 0);
    assert_int_equal(context.global_quality, FF_QP2LAMBDA);
}

static void refusals(void **state)
{
    (void)state;
    assert_false(quality_has_crf(avcodec_find_encoder_by_name("rawvideo")));
    assert_false(quality_has_crf(avcodec_find_encoder_by_name("mpeg4")));
    assert_false(quality_has_crf(&(AVCodec){.name = "mjpeg_qsv", .id = AV_CODEC_ID_MJPEG}));

    const AVCodec encoder = {.name = "hevc_nvenc", .id = AV_CODEC_ID_HEVC};
    AVCodecContext context = {avcodec_get_class(), .codec = &encoder};
    assert_int_equal(quality_set_crf(&context, 52, NULL), -1);
    assert_string_equal(failure, "--crf 52 is out of range: hevc takes 0 to 51");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(software),
        cmocka_unit_test(nvenc),
        cmocka_unit_test(quick_sync),
        cmocka_unit_test(vaapi),
        cmocka_unit_test(amf_without_b_frames),
        cmocka_unit_test(videotoolbox_counts_the_other_way),
        cmocka_unit_test(refusals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
