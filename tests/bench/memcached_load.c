/* memcached_load PORT REQUESTS: sends a memcached on loopback the same requests every time, one set
 * to nine gets, in batches of 200. Prints how many bytes came back. */
#include <arpa/inet.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH = 200, KEYS = 20000 };

/* The server may still be starting. */
static int connect_to(uint16_t port)
{
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    for (int tries = 0; tries < 500; tries++) {
        const int fd = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(fd, (const struct sockaddr *)&address, sizeof address) == 0)
            return fd;
        close(fd);
        usleep(10000);
    }
    return -1;
}

static bool send_batch(int fd, unsigned *seed)
{
    static char text[BATCH * 128];
    char *end = text;
    for (int i = 0; i < BATCH; i++) {
        *seed = *seed * 1664525 + 1013904223;
        const unsigned key = (*seed >> 8) % KEYS;
        end += i % 10 == 0 ? sprintf(end, "set key:%u 0 0 32\r\n%032u\r\n", key, *seed)
                           : sprintf(end, "get key:%u\r\n", key);
    }
    end = stpcpy(end, "mn\r\n");
    return write(fd, text, (size_t)(end - text)) == end - text;
}

/* Returns the length of the replies, which end with that to "mn", or 0 on failure. */
static size_t receive_batch(int fd)
{
    static char text[BATCH * 128];
    size_t length = 0;
    while (length < 4 || memcmp(text + length - 4, "MN\r\n", 4) != 0) {
        const ssize_t more = read(fd, text + length, sizeof text - length);
        if (more <= 0)
            return 0;
        length += (size_t)more;
    }
    return length;
}

int main(int argc, char **argv)
{
    const int fd = argc == 3 ? connect_to((uint16_t)strtoul(argv[1], NULL, 10)) : -1;
    if (fd < 0)
        return EXIT_FAILURE;
    unsigned seed = 1;
    size_t total = 0;
    for (long left = strtol(argv[2], NULL, 10); left > 0; left -= BATCH) {
        const size_t length = send_batch(fd, &seed) ? receive_batch(fd) : 0;
        if (length == 0)
            return EXIT_FAILURE;
        total += length;
    }
    printf("%zu\n", total);
    return EXIT_SUCCESS;
}
