#include "seamcarve.h"

const char *sc_version(void)
{
    return SC_VERSION;
}

const char *sc_strerror(int status)
{
    switch (status) {
    case SC_OK:
        return "success";
    case SC_AGAIN:
        return "the stream is full, or needs more input";
    case SC_END:
        return "the stream has ended";
    case SC_EINVAL:
        return "invalid parameter";
    case SC_ENOMEM:
        return "out of memory";
    case SC_EUNSUPPORTED:
        return "not supported by this build or machine";
    case SC_ECANCELLED:
        return "cancelled";
    case SC_EDEVICE:
        return "the GPU failed";
    default:
        return "unknown error";
    }
}

const char *sc_simd_name(enum sc_simd level)
{
    static const char *const names[] = {"auto", "scalar", "avx2", "avx512", "neon"};
    return (unsigned)level < sizeof names / sizeof *names ? names[level] : NULL;
}

const char *sc_method_name(enum sc_method method)
{
    static const char *const names[] = {"default", "auto", "seams", "warp", "crop", "fit"};
    return (unsigned)method < sizeof names / sizeof *names ? names[method] : NULL;
}

const char *sc_object_name(enum sc_object_kind kind)
{
    static const char *const names[] = {"subject", "face", "person", "text"};
    return (unsigned)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

const char *sc_fault_name(enum sc_fault_kind kind)
{
    static const char *const names[] = {"cut", "lost", "deformed"};
    return (unsigned)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

const char *sc_backend_name(enum sc_backend_id backend)
{
    static const char *const names[] = {"auto", "cpu", "het", "gpu"};
    return (unsigned)backend < sizeof names / sizeof *names ? names[backend] : NULL;
}
