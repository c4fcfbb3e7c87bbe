// The table of the plugin's own passes. A pass enters itself, with a constant of type own_pass in
// its file, and runs on each function whose decision sets its knob. It needs no header.
#ifndef MLCC_PLUGINS_GCC_OWN_PASSES_H
#define MLCC_PLUGINS_GCC_OWN_PASSES_H

#include "plugins/gcc/gcc.h"

// What a pass works on. It must be what the pass that it precedes works on.
enum class ir_kind { gimple, rtl };

struct own_pass {
    // `run` works on the current function, and returns false if it found nothing to do. Passes with
    // the same `before` run in the order of their knobs in the option table. If one knob has
    // several passes, each runs only if the earlier ones did something.
    own_pass(knob_name knob, ir_kind kind, const char *before, bool (*run)()) noexcept;

    const knob_name knob;
    const ir_kind kind;
    const char *const before; // the name of one of GCC's passes, of which the first instance counts
    bool (*const run)();
    const own_pass *const next;
};

// `applied` is where the plugin keeps the current function's decision.
void own_passes_register(const char *plugin_name, const choices *applied);

// The current function's decision, for a pass whose knob has several options.
const choices &own_passes_decision();

// Call when a function is done. Removes the knobs whose passes had no effect on it, so that the
// report does not list them.
void own_passes_end(choices *applied);

#endif
