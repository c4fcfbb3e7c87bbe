#include "plugins/gcc/safety/stack_constants.h"

#include "plugins/gcc/gcc_rtl.h"

#ifdef OPTION_MASK_ISA_AVX2

// The peephole leaves alone a function that has data below the stack pointer.
static void forbid_pushes_in_peepholes(void *pass, void *applied)
{
    static machine_function *changed;
    if (changed)
        changed->red_zone_used = false;
    changed = nullptr;
    const char *const name = static_cast<const opt_pass *>(pass)->name;
    if (static_cast<const choices *>(applied)->of[KNOB_SMALL] && name &&
        strcmp(name, "peephole2") == 0 && optimize_size > 1 && !cfun->machine->red_zone_used) {
        changed = cfun->machine;
        changed->red_zone_used = true;
    }
}

void stack_constants_register(const char *plugin_name, const choices *applied)
{
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, forbid_pushes_in_peepholes,
                      const_cast<choices *>(applied));
}

#else

void stack_constants_register(const char *, const choices *)
{
}

#endif
