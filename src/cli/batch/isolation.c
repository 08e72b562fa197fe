#include "cli/batch/isolation.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/report/message.h"
#include "core/util/thread_pool.h"
#include "media/io/io.h"
#include "media/io/output_file.h"
#include "platform/platform.h"

/* The wait for committed items is bounded, since the crashed thread may hold a lock they need. */
enum { MAX_COMMIT_WAIT_MS = 5000 };

/* The dynamic loader exits with this status when it fails. */
enum { EXIT_LOADER_FAILURE = 127 };

/* The progress of the items, in memory that the parent and the child share. */
struct ledger {
    atomic_size_t started; /* items of this round */
    bool is_round_over, is_stopped;
    atomic_uchar states[];
};

struct supervisor {
    struct isolated_loop *loop;
    struct ledger *ledger;
    enum item_state kind; /* a round takes the items of one state */
    size_t *indices;      /* of those items */
    char crash[256];
    /* What libraries have printed. It is held back so that a crash is reported in one line. */
    char child_stderr[8192];
    size_t child_stderr_size;
};

struct reply_header {
    size_t index, size;
};

static _Atomic pid_t child;
static atomic_int commits_under_way;
static atomic_bool is_crashing;

static _Thread_local struct {
    size_t index;
    atomic_uchar *state;
} current_item;

/* The kernel sends SIGKILL when memory runs out. */
static bool is_crash(int number)
{
    return number == SIGABRT || number == SIGSEGV || number == SIGBUS || number == SIGFPE ||
           number == SIGILL || number == SIGTRAP || number == SIGKILL;
}

/* Dying of the same signal, not exiting, is what tells a shell loop to stop as well. */
static void clean_up_and_die(int number)
{
    const pid_t running = child;
    if (running && kill(running, number) == 0)
        waitpid(running, NULL, 0);
    if (is_crash(number)) {
        is_crashing = true;
        const int own = current_item.state && *current_item.state == ITEM_COMMITTED;
        for (int ms = 0; commits_under_way > own && ms < MAX_COMMIT_WAIT_MS; ms++)
            poll(NULL, 0, 1);
    }
    output_files_discard_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

void isolation_init(void)
{
    static const int fatal[] = {SIGINT,  SIGTERM, SIGHUP,  SIGPIPE, SIGQUIT,
                                SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2, SIGABRT,
                                SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP};
    struct sigaction action = {.sa_handler = clean_up_and_die};
    sigfillset(&action.sa_mask);

    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        /* Keep what nohup or the shell ignored, and a sanitizer's handlers. */
        struct sigaction inherited;
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    }
    /* Passing `ulimit -f` then fails the write, and is reported like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* If SIGCHLD were inherited as ignored, waitpid() would give no status. */
    signal(SIGCHLD, SIG_DFL);
}

static int reply_fd = -1;

static void stop_if_crashing(int commits_held)
{
    if (!is_crashing)
        return;
    commits_under_way -= commits_held;
    for (;;)
        pause();
}

void isolation_commit(void)
{
    if (*current_item.state == ITEM_COMMITTED)
        return;
    commits_under_way++;
    stop_if_crashing(1);
    *current_item.state = ITEM_COMMITTED;
}

void isolation_reply(const char *reply, size_t size)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const struct reply_header header = {current_item.index, size};
    isolation_commit();
    pthread_mutex_lock(&lock);
    if (!io_write_all(reply_fd, &header, sizeof header))
        io_write_all(reply_fd, reply, size);
    pthread_mutex_unlock(&lock);
}

static void run_item(void *opaque, int position, int share)
{
    (void)share;
    const struct supervisor *supervisor = opaque;
    const struct isolated_loop *loop = supervisor->loop;
    stop_if_crashing(0);
    current_item.index = supervisor->indices[position];
    current_item.state = &supervisor->ledger->states[current_item.index];
    *current_item.state = ITEM_RUNNING;
    supervisor->ledger->started++;
    const enum item_state end =
        loop->work(loop->opaque, current_item.index,
                   supervisor->kind == ITEM_BLAMED ? supervisor->crash : NULL);
    if (atomic_exchange(current_item.state, end) == ITEM_COMMITTED)
        commits_under_way--;
}

static _Noreturn void run_round(struct supervisor *supervisor)
{
    const struct isolated_loop *loop = supervisor->loop;
    bool ok = !loop->begin || loop->begin(loop->opaque, loop);
    if (ok) {
        sc_parallel_for_once((int)loop->round_items,
                             supervisor->kind == ITEM_WAITING ? loop->threads : 1, run_item,
                             supervisor);
        ok = !loop->end || loop->end(loop->opaque, loop);
    }
    supervisor->ledger->is_stopped = !ok;
    supervisor->ledger->is_round_over = true;
    exit(EXIT_SUCCESS);
}

enum { STDERR_PIPE, REPLY_PIPE, PIPES };

static void close_end(int pipes[PIPES][2], int end)
{
    for (int i = 0; i < PIPES; i++)
        if (pipes[i][end] >= 0)
            close(pipes[i][end]);
}

/* Returns 0 or an errno value. The caller closes the pipes' reading ends either way. */
static int start_child(struct supervisor *supervisor, int pipes[PIPES][2])
{
    const pid_t parent = getpid();
    sigset_t all, previous;
    sigfillset(&all);
    fflush(NULL);
    /* A signal must not find a child that is not yet on record. */
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    const bool has_pipes =
        !pipe(pipes[STDERR_PIPE]) && !(supervisor->loop->receive && pipe(pipes[REPLY_PIPE]));
    const pid_t pid = has_pipes ? fork() : -1;
    const int cause = pid < 0 ? errno : 0;
    child = cause ? 0 : pid;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (pid != 0) {
        close_end(pipes, 1);
        return cause;
    }
    sc_die_with_parent(parent);
    close_end(pipes, 0);
    reply_fd = pipes[REPLY_PIPE][1];
    if (dup2(pipes[STDERR_PIPE][1], STDERR_FILENO) != pipes[STDERR_PIPE][1])
        close(pipes[STDERR_PIPE][1]);
    run_round(supervisor);
}

static void forward_child_stderr(struct supervisor *supervisor)
{
    io_write_all(STDERR_FILENO, supervisor->child_stderr, supervisor->child_stderr_size);
    supervisor->child_stderr_size = 0;
}

/* This and read_reply() return false at the end of the pipe. */
static bool read_child_stderr(struct supervisor *supervisor, int fd)
{
    if (supervisor->child_stderr_size == sizeof supervisor->child_stderr)
        forward_child_stderr(supervisor);
    const ptrdiff_t count =
        io_read(fd, supervisor->child_stderr + supervisor->child_stderr_size,
                sizeof supervisor->child_stderr - supervisor->child_stderr_size);
    supervisor->child_stderr_size += count > 0 ? (size_t)count : 0;
    return count > 0;
}

static bool read_exactly(int fd, void *bytes, size_t size)
{
    for (ptrdiff_t count; size; size -= (size_t)count, bytes = (char *)bytes + count)
        if ((count = io_read(fd, bytes, size)) <= 0)
            return false;
    return true;
}

static bool read_reply(const struct isolated_loop *loop, int fd, int *cause)
{
    struct reply_header header;
    if (!read_exactly(fd, &header, sizeof header))
        return false;
    char *reply = malloc(header.size + 1);
    const bool is_whole = reply && read_exactly(fd, reply, header.size);
    if (!reply || (is_whole && !loop->receive(loop->opaque, header.index, reply, header.size)))
        *cause = ENOMEM;
    free(reply);
    return is_whole;
}

/* Runs a round to the end of its process, and gives waitpid()'s status. Returns 0 or an errno
 * value. */
static int watch_round(struct supervisor *supervisor, int *status)
{
    int pipes[PIPES][2] = {{-1, -1}, {-1, -1}};
    int cause = start_child(supervisor, pipes);
    struct pollfd ends[PIPES] = {{pipes[STDERR_PIPE][0], POLLIN, 0},
                                 {pipes[REPLY_PIPE][0], POLLIN, 0}};
    struct pollfd *messages = &ends[STDERR_PIPE], *replies = &ends[REPLY_PIPE];
    while (!cause && (messages->fd >= 0 || replies->fd >= 0)) {
        if (poll(ends, PIPES, -1) < 0) {
            cause = errno == EINTR ? 0 : errno;
            continue;
        }
        if (messages->revents && !read_child_stderr(supervisor, messages->fd))
            messages->fd = -1;
        if (replies->revents && !read_reply(supervisor->loop, replies->fd, &cause))
            replies->fd = -1;
    }
    if (child && cause)
        kill(child, SIGKILL);
    while (child && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    child = 0;
    close_end(pipes, 0);
    return cause;
}

/* Ends this process the way the child ended, unless an item may have caused that. A sanitizer exits
 * with a status of its own, so its findings still end the run. */
static void follow_child(struct supervisor *supervisor, int status)
{
    if (WIFSIGNALED(status) && is_crash(WTERMSIG(status)))
        return;
    forward_child_stderr(supervisor);
    if (WIFSIGNALED(status))
        clean_up_and_die(WTERMSIG(status));
    else if (WEXITSTATUS(status) > EXIT_FAILURE && WEXITSTATUS(status) != EXIT_LOADER_FAILURE)
        _exit(WEXITSTATUS(status));
}

/* Includes the last line that the child printed, since a library says there why it aborts. */
static void describe_crash(struct supervisor *supervisor, int status)
{
    const char *text = supervisor->child_stderr;
    size_t end = supervisor->child_stderr_size;
    while (end && text[end - 1] == '\n')
        end--;
    size_t start = end;
    while (start && text[start - 1] != '\n')
        start--;
    while (start < end && text[start] == ' ')
        start++;
    snprintf(supervisor->crash, sizeof supervisor->crash,
             "a codec crashed or ran out of memory (%s%s%.*s)",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited", end ? ": " : "",
             (int)(end - start), text + start);
    supervisor->child_stderr_size = 0;
}

/* Blames the item that was running at a crash. One that ran beside or after others may be the
 * victim of their heap corruption, so it is first repeated alone. False if none was running. */
static bool assign_blame(struct supervisor *supervisor)
{
    const struct isolated_loop *loop = supervisor->loop;
    struct ledger *ledger = supervisor->ledger;
    const bool was_alone = supervisor->kind == ITEM_SUSPECT || ledger->started == 1;
    bool has_found_any = false;
    for (size_t i = 0; i < loop->count; i++) {
        const enum item_state state = ledger->states[i];
        if (state != ITEM_RUNNING && state != ITEM_COMMITTED)
            continue;
        const bool repeats = !was_alone && state == ITEM_RUNNING &&
                             (!loop->is_repeatable || loop->is_repeatable(loop->opaque, i));
        ledger->states[i] = repeats ? ITEM_SUSPECT : ITEM_BLAMED;
        has_found_any = true;
    }
    return has_found_any && supervisor->kind != ITEM_BLAMED;
}

/* Takes blamed items first, then suspect ones, then the rest. Returns false if none is left. */
static bool plan_round(struct supervisor *supervisor)
{
    struct isolated_loop *loop = supervisor->loop;
    struct ledger *ledger = supervisor->ledger;
    memset(loop->tally, 0, sizeof loop->tally);
    for (size_t i = 0; i < loop->count; i++)
        loop->tally[ledger->states[i]]++;
    supervisor->kind = ITEM_BLAMED;
    while (supervisor->kind > ITEM_WAITING && !loop->tally[supervisor->kind])
        supervisor->kind--;
    loop->round_items = 0;
    for (size_t i = 0; i < loop->count; i++)
        if (ledger->states[i] == supervisor->kind)
            supervisor->indices[loop->round_items++] = i;
    ledger->started = 0;
    ledger->is_round_over = false;
    return loop->round_items > 0;
}

static bool run_rounds(struct supervisor *supervisor)
{
    const struct ledger *ledger = supervisor->ledger;
    bool ok = true;
    for (; plan_round(supervisor) || !supervisor->loop->round; supervisor->loop->round++) {
        int status = 0;
        const int cause = watch_round(supervisor, &status);
        if (cause)
            return message_fail(NULL, "cannot run a process: %s", strerror(cause));
        follow_child(supervisor, status);
        if (status || !ledger->is_round_over) {
            describe_crash(supervisor, status);
            if (!assign_blame(supervisor)) {
                ok = message_fail(NULL, "%s", supervisor->crash);
                /* Another round would end the same way. */
                if (!ledger->started || supervisor->kind == ITEM_BLAMED)
                    return false;
            }
        }
        if (ledger->is_stopped)
            return false;
    }
    return ok;
}

bool isolation_run(struct isolated_loop *loop)
{
    const size_t ledger_size = sizeof(struct ledger) + loop->count * sizeof(atomic_uchar);
    struct supervisor supervisor = {.loop = loop,
                                    .ledger = sc_alloc_shared(ledger_size),
                                    .indices = calloc(loop->count + 1, sizeof(size_t))};
    const bool done = supervisor.ledger && supervisor.indices ? run_rounds(&supervisor)
                                                              : message_fail(NULL, "out of memory");
    if (supervisor.ledger)
        munmap(supervisor.ledger, ledger_size);
    free(supervisor.indices);
    return done;
}
