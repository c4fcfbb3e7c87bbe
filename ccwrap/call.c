#include "ccwrap/call.h"

#include "base/error.h"

enum reason call_explain(struct call *call, enum reason reason)
{
    call->detail = string_copy(error_last());
    return reason;
}

struct child call_begin_command(const struct call *call, bool with_launcher)
{
    struct child child = {.path = call->compiler.path};
    const char *marker = call->compiler.marker;
    if (with_launcher && call->launcher.count > 0) {
        child.path = call->launcher.items[0];
        strings_extend(&child.arguments, &call->launcher);
        strings_add(&child.arguments, call->compiler.path);
        marker = marker ? marker : COMPILER_LOOP_MARKER "=";
    } else {
        strings_add(&child.arguments, call->compiler.name);
    }
    if (marker)
        strings_add(&child.environment, marker);
    return child;
}

bool call_run(struct call *call, struct child *child)
{
    store_close(&call->cache);
    return child_run(child);
}
