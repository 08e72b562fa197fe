#include "media/modules/tiff/lab.h"

#include <math.h>
#include <string.h>

#include "media/convert.h"

/* The least and the greatest L*, a* and b* in turn, as in the Decode tag of RFC 3949. */
static void read_ranges(float ranges[6], TIFF *tiff, int bits)
{
    uint16_t photometric = 0, count = 0;
    const float *declared;
    const float top = 1 - ldexpf(1, -bits); /* the greatest sample, as a share of 2^bits */
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    const float lightest =
        photometric == PHOTOMETRIC_ICCLAB && bits == 16 ? 100 * 65535.f / 65280 : 100;
    const float usual[6] = {0, lightest, -128, 256 * top - 128, -128, 256 * top - 128};
    const float fax[6] = {0, 100, -85 / top, 170 - 85 / top, -75 / top, 200 - 75 / top};
    if (!TIFFGetField(tiff, TIFFTAG_DECODE, &count, &declared) || count != 6)
        declared = photometric == PHOTOMETRIC_ITULAB ? fax : usual;
    memcpy(ranges, declared, sizeof usual);
}

/* Gives 0 to 1. The file's white becomes sRGB's, by way of D50. */
static void lab_to_srgb(float rgb[3], const float lab[3])
{
    static const float from_xyz[3][3] = {{3.02173f, -1.61687f, -0.40486f},
                                         {-0.94375f, 1.91614f, 0.02761f},
                                         {0.06937f, -0.22899f, 1.15962f}};
    const float y = (lab[0] + 16) / 116;
    float xyz[3] = {y + lab[1] / 500, y, y - lab[2] / 200};
    for (int c = 0; c < 3; c++)
        xyz[c] = xyz[c] > 6 / 29.f ? xyz[c] * xyz[c] * xyz[c] : (xyz[c] - 4 / 29.f) * 108 / 841;
    for (int c = 0; c < 3; c++) {
        const float light =
            from_xyz[c][0] * xyz[0] + from_xyz[c][1] * xyz[1] + from_xyz[c][2] * xyz[2];
        rgb[c] = light > 0.0031308f ? fminf(1.055f * powf(light, 1 / 2.4f) - 0.055f, 1)
                                    : fmaxf(12.92f * light, 0);
    }
}

void lab_convert_to_srgb(sc_picture *picture, TIFF *tiff, int channels, int bits)
{
    const int depth = picture->depth;
    const float full = (float)((1 << depth) - 1);
    float ranges[6], lab[3] = {0}, rgb[3];
    read_ranges(ranges, tiff, bits);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *pixel = sc_picture_row(picture, 0, y);
        for (int x = 0; x < picture->width; x++, pixel += sc_pixel_size(picture)) {
            for (int c = 0; c < channels; c++)
                lab[c] = ranges[2 * c] + (ranges[2 * c + 1] - ranges[2 * c]) *
                                             (float)sample_get(pixel, depth, c) / full;
            lab_to_srgb(rgb, lab);
            for (int c = 0; c < 3; c++)
                sample_set(pixel, depth, c, (unsigned)lrintf(rgb[c] * full));
        }
    }
}
