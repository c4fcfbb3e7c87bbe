/* toy_server PORT: answers each number that a client on loopback sends with a hash that takes some
 * work. toy_server PORT REQUESTS: is that client. toy_server: does such work alone for a twentieth
 * of a second, and prints its rate. */
#include "base/clock.h"

#include <arpa/inet.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static uint64_t work(uint64_t value)
{
    for (int i = 0; i < 20000; i++)
        value = (value ^ value >> 29) * UINT64_C(0xBF58476D1CE4E5B9) + 1;
    return value;
}

static int score(void)
{
    const double began = clock_seconds();
    uint64_t value = 1;
    long rounds = 0;
    for (; clock_seconds() < began + 0.05; rounds++)
        value = work(value);
    printf("%.1f per second\n", (double)rounds / (clock_seconds() - began));
    return value == 0;
}

static int serve(int fd, const struct sockaddr_in *address)
{
    const int yes = 1;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(fd, (const struct sockaddr *)address, sizeof *address) != 0 || listen(fd, 1) != 0)
        return EXIT_FAILURE;
    for (int client; (client = accept(fd, NULL, NULL)) >= 0; close(client)) {
        for (uint64_t value; read(client, &value, sizeof value) == sizeof value;) {
            value = work(value);
            if (write(client, &value, sizeof value) != sizeof value)
                break;
        }
    }
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return score();
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)strtoul(argv[1], NULL, 10)),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (argc == 2)
        return serve(fd, &address);
    if (connect(fd, (const struct sockaddr *)&address, sizeof address) != 0)
        return EXIT_FAILURE;
    uint64_t value = 1;
    for (long left = strtol(argv[2], NULL, 10); left > 0; left--)
        if (write(fd, &value, sizeof value) != sizeof value ||
            read(fd, &value, sizeof value) != sizeof value)
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
