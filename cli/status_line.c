#include "cli/status_line.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static char shown[160];

/* Spaces wipe the rest of the last line on any terminal, however dumb. */
static void draw(const char *line)
{
    fprintf(stderr, "\r%-*s\r%s", (int)strlen(shown), line, line);
    snprintf(shown, sizeof shown, "%s", line);
}

bool status_line_show(const char *format, ...)
{
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0)
        return false;
    char line[sizeof shown];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, window.ws_col > 0 && window.ws_col < sizeof line ? window.ws_col : sizeof line,
              format, arguments);
    va_end(arguments);
    if (strcmp(line, shown) != 0)
        draw(line);
    return true;
}

void status_line_clear(void)
{
    if (*shown)
        draw("");
}
