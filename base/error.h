/* The cause of the latest failure. A function that can fail returns false or NULL after setting it;
 * the caller that knows whether a person is watching prints, logs or drops it. */
#ifndef MLCC_BASE_ERROR_H
#define MLCC_BASE_ERROR_H

#include <stdbool.h>

/* Records a message, which may quote error_last(). Returns false, for `return error_set(...)`. */
bool error_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Records "cannot ACTION 'SUBJECT': <errno's text>" and leaves errno as it was. Returns false. */
bool error_from_errno(const char *action, const char *subject);

/* Valid until the next failure. */
const char *error_last(void);

#endif
