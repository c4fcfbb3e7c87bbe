/* The objects that a link without LTO loaded, and a command that loads exactly those again.
 *
 * Which members a linker takes from an archive depends on the symbols that are undefined when it
 * gets there, and IR does not have the same ones as machine code. So the LTO link is given the
 * members that the plain link took, in the same order, and no choice. */
#ifndef MLCC_CCWRAP_LINK_LINK_INPUTS_H
#define MLCC_CCWRAP_LINK_LINK_INPUTS_H

#include "ccwrap/link/link_command.h"
#include "extract/elf/linkage.h"
#include "extract/elf/lto.h"

struct link_input {
    const char *path;   /* of the object, or of its archive */
    const char *member; /* its name in the archive, or NULL */
    struct bytes contents;
    struct linkage linkage;
    size_t word; /* the index of the command's word that it is loaded at */
    /* Its archive has several members of one name, so the linker must choose among them again. */
    bool ambiguous;
    bool has_ir;
    struct embedded_ir ir;
    const char *left_out; /* why its IR is not used, or NULL */
};

struct link_inputs {
    struct link_input *items; /* in the order of loading */
    size_t count;
    struct strings libraries; /* the shared ones, without those of the C and C++ run-time systems */
    bool *replaced;           /* for each of the command's words, whether `items` replace it */
    bool incomplete; /* the link also loaded objects that cannot be read, as from assembly */
};

/* Returns the objects that the link of `command` loaded. `trace` is what the linker printed for `-t
 * -t`. Objects that the compiler's driver adds to the link are not listed. */
struct link_inputs link_inputs_read(const struct link_command *command, const char *trace);

static inline bool link_input_uses_ir(const struct link_input *input)
{
    return input->has_ir && !input->left_out;
}

/* Appends the compiler's arguments for the link with IR in place of the objects that use it. The
 * files that they name are written below `folder`. */
bool link_inputs_substitute(const struct link_inputs *inputs, const struct link_command *command,
                            const char *folder, struct strings *arguments);

#endif
