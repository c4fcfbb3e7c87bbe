/* The state of one link that mlcc decides about. The user's own command has already made its
 * output, which is called the plain one. */
#ifndef MLCC_CCWRAP_LINK_LINK_H
#define MLCC_CCWRAP_LINK_LINK_H

#include "base/compiler/allocator.h"
#include "ccwrap/call.h"
#include "ccwrap/link/link_inputs.h"
#include "extract/elf/dynamic.h"
#include "extract/elf/heap_use.h"
#include "extract/link_schema.h"

/* Those that need something of their own. */
enum linker { LINKER_GNU, LINKER_GOLD, LINKER_LLD, LINKER_MOLD };

struct link {
    const char *output; /* absolute */
    const char *name;   /* from the project's root */
    struct project project;
    struct plan plan;

    /* Known once the plain link has been examined. */
    struct link_command command;
    const char *folder, *scratch_output;
    enum linker linker;
    bool is_library, is_static, for_size;
    struct dynamic_interface plain;
    struct link_inputs inputs;
    struct heap_use heap_use;
    struct link_features features; /* zeros unless the model or a tune needs them */

    struct decision decision; /* what is to be done; in the end, what was */
    struct allocator allocator;
    struct strings notes; /* the reasons, and what was withheld and why, for a person */
};

/* Takes a knob out of the decision, if it is in it, and notes why. */
static inline void link_withhold(struct link *link, size_t knob, const char *reason)
{
    if (link->decision.choices.of[knob])
        strings_add(&link->notes,
                    string_format("%s is withheld, because %s",
                                  choices_option(&link->decision.choices, knob), reason));
    link->decision.choices.of[knob] = 0;
}

#endif
