#include "ccwrap/scratch_compile.h"

#include "base/file.h"
#include "ccwrap/floating_point.h"

#include <unistd.h>

void scratch_add_arguments(struct child *child, const struct call *call, const char *mode,
                           const char *source, bool cplusplus)
{
    const struct strings words = strings_split(mode, " ");
    strings_extend(&child->arguments, &call->command.options);
    strings_extend(&child->arguments, &words);
    strings_add(&child->arguments, cplusplus ? "-xc++" : "-xc");
    strings_add(&child->arguments, source);
}

bool scratch_compile(struct call *call, const struct unit *unit, const char *mode, bool disassemble,
                     struct child *child, struct object *object)
{
    const int fd = child->shared[2] = file_anonymous();
    if (fd < 0)
        return false;
    const char *const direct = call->toolchain.family == FAMILY_CLANG ? "-fno-temp-file" : "";
    scratch_add_arguments(child, call, string_format("%s %s -c -o /dev/fd/%d", mode, direct, fd),
                          unit->source, unit->cplusplus);
    const bool done = call_run(call, child) && object_read(fd, disassemble, object);
    close(fd);
    return done;
}

bool scratch_compile_job(struct call *call, const struct unit *unit, const struct text *job,
                         struct object *object, struct plugin_report *report)
{
    struct child child = compiler_scratch_run(&call->compiler);
    child.time_limit = call_time_limit(call);
    struct plugin_job whole = {.family = call->toolchain.family,
                               .relaxed = floating_point_is_relaxed(call)};
    plugin_job_add_unit(&whole, unit->source, job);
    const char *const plugin = call->toolchain.plugin;
    const bool done =
        (!plugin || plugin_attach(&child, plugin, &whole)) &&
        scratch_compile(call, unit,
                        string_format("-w -g0 %s", plugin || !job->data ? "" : job->data), false,
                        &child, object);
    *report = plugin_detach(&child);
    return done;
}
