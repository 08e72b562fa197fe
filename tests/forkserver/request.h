/* The tests start ffmpeg and ffprobe thousands of times, and linking their 200 libraries takes
 * several times as long as the work. So tests/run starts each once, with server.c preloaded, and
 * puts client.c on the PATH under their names. Each call then runs in a fork of the real program.
 */
#ifndef TESTS_FORKSERVER_REQUEST_H
#define TESTS_FORKSERVER_REQUEST_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { MAX_FILES = 64, MAX_WORDS = 4096 };

/* One message, which carries the client's open files. The answer is a byte: the exit status. */
struct request {
    int file_count, file_numbers[MAX_FILES];
    int argument_count, word_count;
    char text[128 << 10]; /* the working folder, the arguments and the environment */
};

union passed_files {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int) * MAX_FILES)];
};

static inline void require(int condition, const char *what)
{
    if (condition)
        return;
    perror(what);
    _Exit(125);
}

static inline struct sockaddr_un address_of(const char *program)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/%s.socket", getenv("FORKSERVER"),
             program);
    return address;
}

#endif
