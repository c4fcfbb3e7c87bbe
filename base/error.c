#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char last[2048];

bool error_set(const char *format, ...)
{
    char message[sizeof last];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last, message, strlen(message) + 1);
    return false;
}

bool error_from_errno(const char *action, const char *subject)
{
    const int cause = errno;
    error_set("cannot %s '%s': %s", action, subject, strerror(cause));
    errno = cause;
    return false;
}

const char *error_last(void)
{
    return last;
}
