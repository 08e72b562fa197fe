# shellcheck shell=bash
# For the tests of crashes, through `load crash_helpers`.

# Builds the library for crashing(), which runs the C statement $1 when a file is read whose
# content ends in "CRASH". It stands in for a codec's fault, which a later version would mend.
build_crasher() {
    ulimit -c 0
    "${CC:-cc}" -shared -fPIC -o crasher.so -x c - <<END
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t read(int fd, void *bytes, size_t size)
{
    struct stat file;
    char end[5];
    if (!fstat(fd, &file) && pread(fd, end, 5, file.st_size - 5) == 5 && !memcmp(end, "CRASH", 5)) {
        fputs("last words\n", stderr);
        $1;
    }
    return syscall(SYS_read, fd, bytes, size);
}
END
}

crashing() {
    LD_PRELOAD=$PWD/crasher.so ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 \
        "$SEAMCARVE" --classic -w 50% "$@"
}
