/* A process that outlives a tune that is killed, to take the trials out of the user's tree. */
#ifndef MLCC_LEARN_TUNE_GUARDIAN_H
#define MLCC_LEARN_TUNE_GUARDIAN_H

#include "learn/tune/session.h"

#include <sys/types.h>

struct guardian {
    pid_t pid;
    int lifeline;
};

bool guardian_start(const struct session *session, struct guardian *guardian);
void guardian_dismiss(const struct guardian *guardian);

/* What the guardian would do: ends the processes that the session started, and puts the plain
 * build back. */
void guardian_tidy(const struct session *session);

#endif
