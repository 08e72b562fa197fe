/* Has the fork server run the program whose name this was started under; see request.h. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "request.h"

static struct request request;
static char *text_end = request.text;

static void add_word(const char *word)
{
    errno = E2BIG;
    require(++request.word_count < MAX_WORDS - 2 &&
                strlen(word) < (size_t)(request.text + sizeof request.text - text_end),
            "fork client");
    text_end = stpcpy(text_end, word) + 1;
}

int main(int argc, char **argv)
{
    for (int file = 0; file < 256 && request.file_count < MAX_FILES; file++)
        if (fcntl(file, F_GETFD) >= 0)
            request.file_numbers[request.file_count++] = file;
    request.argument_count = argc;
    require(getcwd(request.text, sizeof request.text) != NULL, "fork client: getcwd");
    text_end += strlen(request.text) + 1;
    for (char **word = argv; *word; word++)
        add_word(*word);
    for (char **word = environ; *word; word++)
        add_word(*word);

    const size_t size = sizeof(int) * request.file_count;
    union passed_files files = {
        .header = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&files.header), request.file_numbers, size);
    const struct msghdr message = {
        .msg_iov = &(struct iovec){&request, (size_t)(text_end - (char *)&request)},
        .msg_iovlen = 1,
        .msg_control = &files,
        .msg_controllen = CMSG_SPACE(size)};
    const struct sockaddr_un address = address_of(program_invocation_short_name);
    const int server = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    require(!connect(server, (const struct sockaddr *)&address, sizeof address), address.sun_path);
    require(sendmsg(server, &message, 0) > 0, "fork client: sendmsg");

    /* There is no answer if a signal ended the program. */
    unsigned char status;
    return read(server, &status, 1) == 1 ? status : 128;
}
