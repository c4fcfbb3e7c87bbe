/* A server on a Unix socket in the current folder, and with the argument "client" its client. The
 * other arguments name habits of real servers. */
#include <netinet/in.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static volatile unsigned long sink;
static const struct sockaddr_un address = {AF_UNIX, "socket"};

__attribute__((noinline)) static void set_up(void)
{
    sink = 1;
}

__attribute__((noinline)) static bool answer(int connection)
{
    for (unsigned i = 0; i < 20000000; i++)
        sink = sink * 3 + i;
    return write(connection, "!", 1) == 1;
}

static bool has_habit(char **arguments, const char *habit)
{
    while (*arguments && strcmp(*arguments, habit) != 0)
        arguments++;
    return *arguments != NULL;
}

static void hide_environment(void)
{
    for (char **it = environ; *it; it++) {
        char *const original = *it;
        *it = strdup(original);
        memset(original, 0, strlen(original));
    }
}

/* As for a log's messages. Nothing is sent. */
static bool open_sending_socket(void)
{
    const struct sockaddr_in any = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return bind(socket(AF_INET, SOCK_DGRAM, 0), (const void *)&any, sizeof any) == 0 &&
           usleep(200000) == 0;
}

static void crash(int number)
{
    (void)number;
    raise(SIGKILL);
}

int main(int count, char **arguments)
{
    const int own = socket(AF_UNIX, SOCK_STREAM, 0);
    if (count > 1 && has_habit(arguments, "client"))
        return connect(own, (const void *)&address, sizeof address) != 0 ||
               read(own, &(char){0}, 1) != 1;
    set_up();
    hide_environment();
    unlink(address.sun_path);
    if ((has_habit(arguments, "logs") && !open_sending_socket()) ||
        (has_habit(arguments, "daemon") && daemon(1, 1) != 0) ||
        bind(own, (const void *)&address, sizeof address) != 0 || listen(own, 1) != 0)
        return 1;
    signal(SIGCHLD, SIG_IGN);
    if (has_habit(arguments, "crashes"))
        signal(SIGTERM, crash);
    for (;;) {
        const int connection = accept(own, NULL, NULL);
        if (fork() == 0)
            _exit(!answer(connection));
        close(connection);
    }
}
