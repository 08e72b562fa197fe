/* Preloaded into a program, this serves clients in place of its main(); see request.h. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "request.h"

/* The client's files have lower numbers than this. */
enum { OWN_FILES = 256 };

typedef int main_function(int argc, char **argv, char **environment);
typedef int start_function(main_function *main, int argc, char **argv, void *init, void *fini,
                           void *loader_fini, void *stack_end);
start_function __libc_start_main;

static main_function *real_main;
static int client;

static void answer(int status, void *unused)
{
    (void)unused;
    fflush(NULL);
    _exit(write(client, &(unsigned char){(unsigned char)status}, 1) != 1);
}

static int move_out_of_the_way(int file)
{
    const int moved = fcntl(file, F_DUPFD_CLOEXEC, OWN_FILES);
    require(moved >= 0 && !close(file), "fork server: fcntl");
    return moved;
}

static int run_request(void)
{
    static struct request request;
    static char *words[MAX_WORDS];
    union passed_files passed;
    struct msghdr message = {.msg_iov = &(struct iovec){&request, sizeof request},
                             .msg_iovlen = 1,
                             .msg_control = &passed,
                             .msg_controllen = sizeof passed};
    require(recvmsg(client, &message, 0) > 0, "fork server: recvmsg");
    int files[MAX_FILES];
    memcpy(files, CMSG_DATA(&passed.header), sizeof(int) * request.file_count);
    for (int i = 0; i < request.file_count; i++)
        files[i] = move_out_of_the_way(files[i]);
    for (int i = 0; i < request.file_count; i++)
        require(dup2(files[i], request.file_numbers[i]) >= 0 && !close(files[i]),
                "fork server: dup2");

    char *word = request.text;
    require(!chdir(word), word);
    /* A null pointer separates the arguments from the environment. */
    for (int i = 0; i < request.word_count; i++)
        words[i + (i >= request.argument_count)] = word += strlen(word) + 1;
    environ = words + request.argument_count + 1;

    /* If the client is killed, its socket closes, and SIGIO kills this process too. */
    require(!fcntl(client, F_SETOWN, getpid()) && !fcntl(client, F_SETFL, O_ASYNC),
            "fork server: fcntl");
    signal(SIGCHLD, SIG_DFL);
    on_exit(answer, NULL);
    return real_main(request.argument_count, words, environ);
}

/* Prints a line once clients can connect. */
static int serve(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv, (void)environment;
    const struct sockaddr_un address = address_of(program_invocation_short_name);
    const int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    require(!bind(listener, (const struct sockaddr *)&address, sizeof address) &&
                !listen(listener, SOMAXCONN),
            address.sun_path);
    signal(SIGCHLD, SIG_IGN);
    dprintf(STDOUT_FILENO, "ready\n");
    for (;;) {
        client = move_out_of_the_way(accept(listener, NULL, NULL));
        if (!fork())
            break;
        close(client);
    }
    close(listener);
    return run_request();
}

int __libc_start_main(main_function *main, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    start_function *start = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");
    real_main = main;
    return start(serve, argc, argv, init, fini, loader_fini, stack_end);
}
