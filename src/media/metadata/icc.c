#include "media/metadata/icc.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <lcms2_plugin.h>

#include "core/picture.h"
#include "media/bytes.h"

enum { HEADER_SIZE = 128, SPACE_OFFSET = 16, DATE_OFFSET = 24, SIGNATURE_OFFSET = 36 };

/* White, red, green and blue as x and y: the order of PNG's cHRM. */
struct gamut {
    double xy[8];
};

#define D65 0.3127, 0.3290

static const struct gamut srgb_gamut = {{D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06}};

static size_t declared_size(const struct blob *profile)
{
    return big_endian_at(profile->bytes, 4);
}

enum icc_space icc_space_of(const struct blob *profile)
{
    if (profile->size < HEADER_SIZE || memcmp(profile->bytes + SIGNATURE_OFFSET, "acsp", 4) != 0 ||
        declared_size(profile) < HEADER_SIZE || declared_size(profile) > profile->size)
        return ICC_NONE;
    const uint8_t *space = profile->bytes + SPACE_OFFSET;
    return !memcmp(space, "GRAY", 4)   ? ICC_GREY
           : !memcmp(space, "RGB ", 4) ? ICC_RGB
           : !memcmp(space, "CMYK", 4) ? ICC_CMYK
                                       : ICC_NONE;
}

void icc_trim(struct blob *profile)
{
    if (icc_space_of(profile) != ICC_NONE)
        profile->size = declared_size(profile);
}

/* Little CMS dereferences some small allocations without checking them. So each use of it starts
 * by setting a reserve aside, which serves those once malloc() fails. Large ones, which it does
 * check, are refused. Either way the result is discarded, since it may lack a table or a tag. */
enum { RESERVE_SIZE = 1 << 20, MAX_BLOCK_FROM_RESERVE = RESERVE_SIZE / 16 };

/* Only a damaged profile asks for more, and Little CMS expects that to be refused. */
enum { MAX_BLOCK_SIZE = 512 << 20 };

static _Thread_local struct {
    uint8_t *bytes;
    size_t used;
    bool ran_out;
} reserve;

static bool is_in_reserve(const void *block)
{
    return reserve.bytes && (uintptr_t)block - (uintptr_t)reserve.bytes < RESERVE_SIZE;
}

static void *allocate(cmsContext context, cmsUInt32Number size)
{
    (void)context;
    if (!size || size > MAX_BLOCK_SIZE)
        return NULL;
    void *block = malloc(size);
    reserve.ran_out |= !block;
    if (block || size > MAX_BLOCK_FROM_RESERVE || size > RESERVE_SIZE - reserve.used)
        return block;
    block = reserve.bytes + reserve.used;
    reserve.used += sc_round_up(size, _Alignof(max_align_t));
    return block;
}

static void *reallocate(cmsContext context, void *block, cmsUInt32Number size)
{
    if (!block)
        return allocate(context, size);
    if (!size || size > MAX_BLOCK_SIZE || is_in_reserve(block))
        return NULL;
    void *resized = realloc(block, size);
    reserve.ran_out |= !resized;
    return resized;
}

static void deallocate(cmsContext context, void *block)
{
    (void)context;
    if (!is_in_reserve(block))
        free(block);
}

static void install_allocator(void)
{
    static cmsPluginMemHandler handler = {
        .base = {cmsPluginMagicNumber, 2000, cmsPluginMemHandlerSig, NULL},
        .MallocPtr = allocate,
        .FreePtr = deallocate,
        .ReallocPtr = reallocate,
    };
    cmsPlugin(&handler);
}

/* False when out of memory. All that Little CMS allocates must be freed before lcms_end(). */
static bool lcms_begin(void)
{
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, install_allocator);
    reserve.used = 0;
    reserve.ran_out = false;
    return (reserve.bytes = malloc(RESERVE_SIZE)) != NULL;
}

static enum icc_status lcms_end(bool succeeded)
{
    free(reserve.bytes);
    reserve.bytes = NULL;
    return reserve.ran_out ? ICC_NO_MEMORY : succeeded ? ICC_DONE : ICC_UNUSABLE;
}

/* A gamma of 0 gives the curve of sRGB. */
static cmsToneCurve *gamma_curve(double gamma)
{
    static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return gamma != 0 ? cmsBuildGamma(NULL, gamma) : cmsBuildParametricToneCurve(NULL, 4, srgb);
}

/* Takes ownership of `curve`, which may be NULL. */
static cmsHPROFILE create_profile(const struct gamut *gamut, cmsToneCurve *curve,
                                  enum icc_space space)
{
    if (!curve)
        return NULL;
    const double *xy = gamut->xy;
    const cmsCIExyY white = {xy[0], xy[1], 1};
    const cmsCIExyYTRIPLE primaries = {{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    cmsHPROFILE profile =
        space == ICC_GREY
            ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
            : cmsCreateRGBProfile(&white, &primaries, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

static void close_profile(cmsHPROFILE profile)
{
    if (profile)
        cmsCloseProfile(profile);
}

/* With no `target`, to sRGB. */
static cmsHTRANSFORM create_transform(const struct blob *profile, const struct blob *target,
                                      const sc_picture *picture, bool inverted)
{
    const enum icc_space space = icc_space_of(profile);
    const cmsUInt32Number bytes = BYTES_SH(picture->depth > 8 ? 2 : 1);
    cmsUInt32Number to = bytes | (space == ICC_GREY ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1)
                                                    : COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3));
    if (space != ICC_CMYK && picture->flags & SC_ALPHA)
        to |= EXTRA_SH(1);
    const cmsUInt32Number from =
        space == ICC_CMYK ? bytes | COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | FLAVOR_SH(inverted)
                          : to;

    cmsHPROFILE source = cmsOpenProfileFromMem(profile->bytes, (cmsUInt32Number)profile->size);
    cmsHPROFILE result = target
                             ? cmsOpenProfileFromMem(target->bytes, (cmsUInt32Number)target->size)
                             : create_profile(&srgb_gamut, gamma_curve(0), space);
    cmsHTRANSFORM transform = NULL;
    if (source && result)
        transform = cmsCreateTransform(source, from, result, to, INTENT_PERCEPTUAL, 0);
    close_profile(source);
    close_profile(result);
    return transform;
}

enum icc_status icc_convert(const struct blob *profile, const struct blob *target,
                            sc_picture *picture, bool inverted)
{
    if (!lcms_begin())
        return ICC_NO_MEMORY;
    cmsHTRANSFORM transform = create_transform(profile, target, picture, inverted);
    if (!transform)
        return lcms_end(false);
    for (int y = 0; y < picture->height && !reserve.ran_out; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        cmsDoTransform(transform, row, row, (cmsUInt32Number)picture->width);
    }
    cmsDeleteTransform(transform);
    if (icc_space_of(profile) == ICC_CMYK)
        picture->flags &= ~(unsigned)SC_ALPHA;
    return lcms_end(true);
}

enum icc_status icc_convert_to_srgb(const struct blob *profile, sc_picture *picture, bool inverted)
{
    return icc_convert(profile, NULL, picture, inverted);
}

bool icc_is_srgb(const struct blob *profile)
{
    /* The many sRGB profiles round differently, which shows most at the edge of the gamut. */
    enum { LEVELS = 5, COUNT = LEVELS * LEVELS * LEVELS, TOLERANCE = 2 };
    static const uint8_t levels[LEVELS] = {32, 64, 128, 192, 240};
    uint8_t before[COUNT][3], after[COUNT][3];
    for (int i = 0; i < COUNT; i++)
        for (int c = 0, rest = i; c < 3; c++, rest /= LEVELS)
            before[i][c] = after[i][c] = levels[rest % LEVELS];
    sc_picture probe = {.width = COUNT, .height = 1, .depth = 8, .plane[0] = after};
    if (icc_space_of(profile) == ICC_CMYK || icc_convert_to_srgb(profile, &probe, false))
        return false;
    for (int i = 0; i < COUNT; i++)
        for (int c = 0; c < 3; c++)
            if (abs(before[i][c] - after[i][c]) > TOLERANCE)
                return false;
    return true;
}

/* Takes ownership of `curve`, and calls lcms_end() to match the caller's lcms_begin(). */
static enum icc_status make_profile(struct blob *out, const struct gamut *gamut,
                                    cmsToneCurve *curve, enum icc_space space)
{
    /* The creation date is fixed, so that the same job gives the same bytes. */
    static const uint8_t fixed_date[12] = {2000 >> 8, 2000 & 0xff, 0, 1, 0, 1};
    cmsHPROFILE profile = create_profile(gamut, curve, space);
    cmsUInt32Number size = 0;
    uint8_t *bytes = NULL;
    if (profile && cmsSaveProfileToMem(profile, NULL, &size) && !(bytes = malloc(size)))
        reserve.ran_out = true;
    const bool saved = bytes && cmsSaveProfileToMem(profile, bytes, &size);
    close_profile(profile);
    const enum icc_status status = lcms_end(saved);
    if (status != ICC_DONE) {
        free(bytes);
        return status;
    }
    memcpy(bytes + DATE_OFFSET, fixed_date, sizeof fixed_date);
    blob_clear(out);
    *out = (struct blob){bytes, size};
    return ICC_DONE;
}

/* ITU-R BT.2100, relative to the reference white of BT.2408. HLG's system gamma is applied to each
 * channel, as that is all that a curve can do. */
static double hdr_light(double signal, bool is_pq)
{
    const double white_nits = 203;
    if (is_pq) {
        const double root = pow(signal, 1 / 78.84375);
        const double ratio = fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root);
        return pow(ratio, 1 / 0.1593017578125) * 10000 / white_nits;
    }
    const double scene = signal <= 0.5
                             ? signal * signal / 3
                             : (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return pow(scene, 1.2) * 1000 / white_nits;
}

/* Leaves shadows and midtones as they are, and bends all that is brighter towards white. */
static cmsToneCurve *tone_mapping_curve(bool is_pq)
{
    enum { POINTS = 4096 };
    const double knee = 0.5;
    cmsUInt16Number table[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const double light = hdr_light(i / (POINTS - 1.0), is_pq);
        const double excess = fmax(light - knee, 0) / (1 - knee);
        const double shown = fmin(light, knee) + (1 - knee) * excess / (1 + excess);
        table[i] = (cmsUInt16Number)lround(shown * UINT16_MAX);
    }
    return cmsBuildTabulatedToneCurve16(NULL, POINTS, table);
}

enum icc_status icc_from_cicp(struct blob *profile, struct cicp cicp, enum icc_space space)
{
    /* Any other transfer gets sRGB's curve, which is how browsers show BT.709 and its kin. */
    static const double gammas[] = {[4] = 2.2, [5] = 2.8, [8] = 1, [17] = 2.6};
    static const struct gamut gamuts[] = {
        [4] = {{0.310, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08}},
        [5] = {{D65, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06}},
        [6] = {{D65, 0.630, 0.340, 0.310, 0.595, 0.155, 0.070}},
        [7] = {{D65, 0.630, 0.340, 0.310, 0.595, 0.155, 0.070}},
        [8] = {{0.310, 0.316, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049}},
        [9] = {{D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046}},
        [11] = {{0.314, 0.351, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}},
        [12] = {{D65, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}},
        [22] = {{D65, 0.630, 0.340, 0.295, 0.605, 0.155, 0.077}},
    };
    const double gamma = cicp.transfer < sizeof gammas / sizeof *gammas ? gammas[cicp.transfer] : 0;
    const bool has_gamut =
        cicp.primaries < sizeof gamuts / sizeof *gamuts && gamuts[cicp.primaries].xy[0] > 0;
    if (!lcms_begin())
        return ICC_NO_MEMORY;
    cmsToneCurve *curve =
        cicp_is_hdr(cicp) ? tone_mapping_curve(cicp.transfer == 16) : gamma_curve(gamma);
    return make_profile(profile, has_gamut ? &gamuts[cicp.primaries] : &srgb_gamut, curve, space);
}

enum icc_status icc_from_png(struct blob *profile, const struct png_colour *colour,
                             enum icc_space space)
{
    /* Programs write a gamma of 1/2.2 when they mean sRGB. */
    enum { UNIT = 100000, USUAL_GAMMA = 45455, GAMMA_TOLERANCE = 1000 };
    struct gamut gamut = srgb_gamut;
    for (int i = 0; colour->has_chromaticities && i < 8; i++)
        gamut.xy[i] = (double)colour->chromaticities[i] / UNIT;
    const bool is_usual = !colour->has_gamma || abs(colour->gamma - USUAL_GAMMA) < GAMMA_TOLERANCE;
    if (!lcms_begin())
        return ICC_NO_MEMORY;
    return make_profile(profile, &gamut, gamma_curve(is_usual ? 0 : (double)UNIT / colour->gamma),
                        space);
}

enum icc_status icc_adobe_rgb(struct blob *profile)
{
    static const struct gamut gamut = {{D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}};
    if (!lcms_begin())
        return ICC_NO_MEMORY;
    return make_profile(profile, &gamut, gamma_curve(563 / 256.0), ICC_RGB);
}

enum icc_status icc_grey_to_rgb(struct blob *profile)
{
    if (!lcms_begin())
        return ICC_NO_MEMORY;
    cmsHPROFILE grey = cmsOpenProfileFromMem(profile->bytes, (cmsUInt32Number)profile->size);
    /* With a Lab connection space the curve gives lightness, which RGB profiles cannot. */
    const cmsToneCurve *curve =
        grey && cmsGetPCS(grey) == cmsSigXYZData ? cmsReadTag(grey, cmsSigGrayTRCTag) : NULL;
    cmsToneCurve *copy = curve ? cmsDupToneCurve(curve) : NULL;
    close_profile(grey);
    return make_profile(profile, &srgb_gamut, copy, ICC_RGB);
}
