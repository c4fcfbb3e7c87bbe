#include "cli/tune/progress.h"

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

void progress_show(const struct tune_progress *progress)
{
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0)
        return;
    char best[64] = "";
    if (progress->best.speedup > 0)
        snprintf(best, sizeof best, ", best so far %.3f (%.3f to %.3f)", progress->best.speedup,
                 progress->best.low, progress->best.high);
    const int left = (int)progress->seconds_left;
    char line[sizeof shown];
    snprintf(line, window.ws_col > 0 && window.ws_col < sizeof line ? window.ws_col : sizeof line,
             "%s: %d:%02d left, %zu builds%s", progress->stage, left / 60, left % 60,
             progress->builds, best);
    if (strcmp(line, shown) != 0)
        draw(line);
}

void progress_clear(void)
{
    if (*shown)
        draw("");
}
