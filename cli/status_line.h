/* One line on stderr that is redrawn to show progress. */
#ifndef MLCC_CLI_STATUS_LINE_H
#define MLCC_CLI_STATUS_LINE_H

#include <stdbool.h>

/* Returns false and prints nothing unless stderr is a terminal. It uses no memory of the arena. */
bool status_line_show(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Erases the line. Call it before printing anything else. */
void status_line_clear(void);

#endif
