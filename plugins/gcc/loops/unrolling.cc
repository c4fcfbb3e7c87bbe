#include "plugins/gcc/loops/unrolling.h"

#include "plugins/gcc/versions.h"

static int limit_of_command_line;

static void lift_unrolling_limit(void *pass, void *applied)
{
    const char *const name = static_cast<const opt_pass *>(pass)->name;
    const choices &chosen = *static_cast<const choices *>(applied);
    if ((chosen.of[KNOB_UNROLL] == 1 || chosen.of[KNOB_UNROLL_ALL_LOOPS] == 1) && name &&
        strcmp(name, "loop2_unroll") == 0 && !unrolls_only_small_loops(&global_options_set))
        unrolls_only_small_loops(&global_options) = 0;
}

void unrolling_register(const char *plugin_name, const choices *applied)
{
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, lift_unrolling_limit,
                      const_cast<choices *>(applied));
}

void unrolling_note_command_line()
{
    limit_of_command_line = unrolls_only_small_loops(&global_options);
}

void unrolling_end()
{
    unrolls_only_small_loops(&global_options) = limit_of_command_line;
}
