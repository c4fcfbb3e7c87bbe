#include "base/process/terminal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

bool terminal_open_like(int original, int *reader, int *writer)
{
    struct termios modes;
    if (tcgetattr(original, &modes) != 0)
        return false;
    const int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (master < 0)
        return false;
    const char *const name = unlockpt(master) == 0 ? ptsname(master) : NULL;
    const int slave = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    if (slave < 0) {
        close(master);
        return false;
    }
    cfmakeraw(&modes);
    tcsetattr(slave, TCSANOW, &modes);
    struct winsize size;
    if (ioctl(original, TIOCGWINSZ, &size) == 0)
        ioctl(slave, TIOCSWINSZ, &size);
    *reader = master;
    *writer = slave;
    return true;
}

void terminal_drain(int reader, struct text *out)
{
    char chunk[4096];
    for (ssize_t got; (got = read(reader, chunk, sizeof chunk)) > 0;)
        text_append(out, chunk, (size_t)got);
}
