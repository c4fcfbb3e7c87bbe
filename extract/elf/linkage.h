/* What a linker sees in a relocatable ELF object: its symbols, constructors and sections. */
#ifndef MLCC_EXTRACT_ELF_LINKAGE_H
#define MLCC_EXTRACT_ELF_LINKAGE_H

#include "base/hash.h"
#include "extract/elf/elf_file.h"

struct linkage_symbol {
    const char *name;
    bool defined, local;
    bool mergeable; /* a common symbol or part of a COMDAT group, so that all copies are alike */
    bool constant;  /* read-only data */
};

struct linkage {
    struct linkage_symbol *symbols;
    size_t count;
    /* Entries in its tables of functions that run before and after main(). The constructor that
     * <iostream> puts in every file is not counted, because its place in the order is free. */
    size_t constructors, destructors;
    const char *named_section; /* a section that the source named itself, or NULL */
    /* A hash of its code, data and global symbols. Removing debug information or adding a section
     * that linkers discard leaves it the same; other edits by objcopy or `ld -r` change it. */
    struct hash digest;
};

/* The results live in the arena. Returns false if the bytes are not a relocatable ELF object. */
bool linkage_read(struct bytes object, struct linkage *linkage);

#endif
