// Gives a function a second version for processors with AVX2. The function is copied before its
// passes run. If its loops then gain from the vectoriser, it starts with a jump to the copy, which
// GCC compiles after the unit's other functions. Otherwise the copy is removed. See
// docs/internals/dispatch.md.
#ifndef MLCC_PLUGINS_GCC_DISPATCH_DISPATCH_H
#define MLCC_PLUGINS_GCC_DISPATCH_DISPATCH_H

#include "plugins/gcc/gcc.h"

// What an AVX2 version takes over from its function.
struct inherited_decision {
    const char *identifier;
    choices applied;
    bool needs_stock;
};

// Adds the passes that judge a function's loops and insert the jump.
void dispatch_register(const char *plugin_name);

// If the current function is an AVX2 version, returns its decision, whose options it already has.
// Otherwise returns null. Call before any function's passes.
const inherited_decision *dispatch_resume();

// Copies the current function, if `applied` asks for that and nothing forbids it. Call when the
// function has its options, and before any of its passes.
void dispatch_begin(const choices &applied, bool needs_stock);
// If the current function has a copy and is not too large, calls `gains` with AVX2 turned on, and
// keeps the copy if that returns true. Returns whether it does. Call before the loop passes.
bool dispatch_keep_if(bool (*gains)());
// Removes the current function's copy, if it has one. Call before the loop passes.
void dispatch_cancel();
// Call when any function is compiled. Takes the knob out of `applied` if there is no AVX2 version.
void dispatch_end(choices *applied);

#endif
