/* Objects for link-time optimisation (LTO).
 *
 * The compilers' own LTO objects hold intermediate representation (IR) that every later tool must
 * understand, and GCC optimises even its fat ones at any link, asked or not. So mlcc writes an
 * ordinary object, and embeds the compiler's LTO object in a section that linkers discard. */
#ifndef MLCC_EXTRACT_ELF_LTO_H
#define MLCC_EXTRACT_ELF_LTO_H

#include "base/hash.h"
#include "extract/elf/elf_file.h"

struct embedded_ir {
    const char *compiler; /* the one that can read it, as from identity_name() */
    const char *unit;     /* the source's name in the plan */
    bool interposable;    /* its compiler assumes that exported functions may be replaced */
    struct hash digest;   /* of the object that it was made for; see extract/elf/linkage.h */
    struct bytes contents;
};

/* Adds a section that holds `ir` to the object at `path`, in place. After a failure the file may be
 * damaged. */
bool lto_embed(const char *path, const struct embedded_ir *ir);
/* Fills in `ir` from that section, with pointers into `object`. False if the object has none, or it
 * is damaged. */
bool lto_find_embedded(struct bytes object, struct embedded_ir *ir);

/* Whether the bytes are an LTO object in the compiler's own format. */
bool lto_is_llvm_object(struct bytes object);
bool lto_is_gcc_object(struct bytes object);
/* Whether an LTO object of GCC's has an asm statement outside a function. */
bool lto_has_top_level_asm(struct bytes object);

#endif
