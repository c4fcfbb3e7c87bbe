#include "ccwrap/plain_compile.h"

#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

struct child plain_command(const struct call *call)
{
    struct child child = call_begin_command(call, true);
    strings_extend(&child.arguments, &call->arguments);
    return child;
}

void compile_pass_through(struct call *call)
{
    const struct child child = plain_command(call);
    child_exec(&child);
    const int status = errno == ENOENT ? 127 : 126;
    error_from_errno("run", child.path);
    fprintf(stderr, "mlcc: %s\n", error_last());
    exit(status);
}

struct outcome outcome_of(const struct child *child)
{
    return (struct outcome){.status = child->status,
                            .cpu_us = (uint64_t)(child->cpu_seconds * 1e6)};
}

bool compile_plain(struct call *call, struct outcome *outcome)
{
    struct child child = plain_command(call);
    cache_close(&call->cache);
    if (!child_start(&child) || !child_wait(&child))
        return false;
    *outcome = outcome_of(&child);
    return true;
}
