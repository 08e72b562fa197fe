/* Keeps the sanitizers from blaming the codec libraries, which are not built with them.
 * The run-time libraries look these functions up by name, and only in the executable. */

/* x265 3.5 loses one copy of its parameters for each encoder. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libx265.so\n";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

/* TSan sees these libraries' calls to free() and memcpy(), but not the atomic reference counts
 * that order them. Our own code is still checked, but for the callback through which those counts
 * free a picture. */
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    return "race:release_picture\n"
           "called_from_lib:libavutil.so\n"
           "called_from_lib:libavcodec.so\n"
           "called_from_lib:libx264.so\n"
           "called_from_lib:libx265.so\n"
           "called_from_lib:libvpx.so\n"
           "called_from_lib:libaom.so\n"
           "called_from_lib:libdav1d.so\n"
           "called_from_lib:libSvtAv1Enc.so\n";
}
