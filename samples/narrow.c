/* Carves a binary PPM to a new width:
 *
 *     cc narrow.c $(pkg-config --cflags --libs seamcarve) -o narrow
 *     ./narrow 400 <in.ppm >out.ppm */
#include <stdio.h>
#include <stdlib.h>

#include <seamcarve.h>

static void print_message(void *opaque, enum sc_log_level level, const char *message)
{
    if (level != SC_LOG_INFO)
        fprintf(opaque, "narrow: %s\n", message);
}

static unsigned char *row_of(const sc_picture *picture, int y)
{
    return (unsigned char *)picture->plane[0] + y * picture->stride[0];
}

/* Gives -1 if there is none. Comments may come first, and one space or newline follows. */
static int read_number(FILE *file)
{
    char mark[2];
    while (fscanf(file, " %1[#]", mark) == 1)
        for (int c = 0; c != '\n' && c != EOF;)
            c = getc(file);
    int number;
    return fscanf(file, "%7d%*c", &number) == 1 ? number : -1;
}

static sc_picture *read_ppm(FILE *file)
{
    sc_picture shape = {.colour = SC_RGB, .flags = SC_PACKED, .depth = 8}, *picture;
    const int letter = getc(file), digit = getc(file);
    shape.width = read_number(file);
    shape.height = read_number(file);
    if (letter != 'P' || digit != '6' || read_number(file) != 255 ||
        sc_picture_alloc(&picture, &shape) != SC_OK)
        return NULL;
    for (int y = 0; y < shape.height; y++) {
        if (!fread(row_of(picture, y), 3 * (size_t)shape.width, 1, file)) {
            sc_picture_free(picture);
            return NULL;
        }
    }
    return picture;
}

static int write_ppm(FILE *file, const sc_picture *picture)
{
    fprintf(file, "P6\n%d %d\n255\n", picture->width, picture->height);
    for (int y = 0; y < picture->height; y++)
        fwrite(row_of(picture, y), 3, (size_t)picture->width, file);
    if (fflush(file) == 0 && !ferror(file))
        return EXIT_SUCCESS;
    perror("narrow");
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    const int width = argc == 2 ? atoi(argv[1]) : 0;
    sc_picture *source = width ? read_ppm(stdin) : NULL;
    if (!source) {
        fputs("usage: narrow WIDTH <8-bit.ppm >out.ppm\n", stderr);
        return EXIT_FAILURE;
    }

    const sc_params params = SC_PARAMS(.width = width, .log = print_message, .opaque = stderr);
    sc_picture *result;
    const int status =
        sc_carve(&result, source, &params) == SC_OK ? write_ppm(stdout, result) : EXIT_FAILURE;
    sc_picture_free(result);
    sc_picture_free(source);
    return status;
}
