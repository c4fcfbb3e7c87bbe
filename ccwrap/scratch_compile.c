#include "ccwrap/scratch_compile.h"

#include "base/files/file.h"

#include <unistd.h>

void scratch_add_arguments(struct child *child, const struct call *call, const char *mode,
                           const char *source, bool cplusplus)
{
    const struct strings words = strings_split(mode, " ");
    strings_extend(&child->arguments, &call->command.options);
    strings_extend(&child->arguments, &call->last_options);
    strings_extend(&child->arguments, &words);
    strings_add(&child->arguments, cplusplus ? "-xc++" : "-xc");
    strings_add(&child->arguments, source);
}

bool scratch_compile(struct call *call, const struct unit_setup *setup, const char *mode,
                     bool disassemble, struct child *child, struct object *object)
{
    const int fd = child->shared[3] = file_anonymous();
    if (fd < 0)
        return false;
    const char *const direct = call->toolchain.family == FAMILY_CLANG ? "-fno-temp-file" : "";
    scratch_add_arguments(child, call, string_format("%s %s -c -o /dev/fd/%d", mode, direct, fd),
                          setup->source, setup->cplusplus);
    const bool done = call_run(call, child) && object_read(fd, disassemble, object);
    close(fd);
    return done;
}

bool scratch_compile_job(struct call *call, const struct unit_setup *setup,
                         const struct unit_job *job, struct object *object)
{
    struct child child = compiler_scratch_run(&call->compiler);
    child.time_limit = call_time_limit(call);
    struct plugin_job whole = {.family = call->toolchain.family, .relaxed = call->relaxed};
    plugin_job_add_unit(&whole, setup->source, &job->lines);
    const char *const plugin = call->toolchain.plugin;
    const char *const mode = string_format("-w -g0 %s", choices_to_string(&job->options));
    const bool done = (!plugin || plugin_attach(&child, plugin, &whole)) &&
                      scratch_compile(call, setup, mode, false, &child, object);
    plugin_detach(&child);
    return done;
}
