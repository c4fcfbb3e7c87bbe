/* What a linked program or shared library shows to the dynamic loader. */
#ifndef MLCC_EXTRACT_ELF_DYNAMIC_H
#define MLCC_EXTRACT_ELF_DYNAMIC_H

#include "base/hash.h"
#include "base/text.h"

struct dynamic_symbol {
    const char *name;
    const char *version;  /* as in "@V1" or "@@V2", or "" */
    const char *library;  /* the needed library that the version is from, or NULL */
    bool exported;        /* else imported, perhaps by a copy relocation */
    bool preemptible;     /* the file's own uses of this export go through the loader */
    bool address_is_used; /* the loader also gives it the address, and not only for its PLT */
    bool is_function, is_weak;
    uint64_t kind;      /* its type, binding and visibility, and the size of exported data */
    size_t info_offset; /* where the file has its st_info, which st_other follows */
};

struct dynamic_interface {
    struct dynamic_symbol *symbols; /* sorted by name and version */
    size_t count;
    struct strings needed; /* libraries, in the order of their search */
    const char *soname;    /* or NULL */
    unsigned machine;      /* the architecture and the size of a pointer */
    /* A hash of the file's hardening: the stack's permissions, read-only relocations, writable
     * code, and properties such as the shadow stack. */
    struct hash protection;
};

/* Fills in `interface`, in the arena, from the file at `path`. A static program has no symbols.
 * False if the file is not ELF. */
bool dynamic_read(const char *path, struct dynamic_interface *interface);

/* The symbol with the name and version of `like`, or NULL. */
const struct dynamic_symbol *dynamic_find(const struct dynamic_interface *interface,
                                          const struct dynamic_symbol *like);

/* LTO makes weak and unique exports global, and a link for local binding may make some protected.
 * In the file at `path`, which `interface` describes, this gives those that differ in nothing else
 * the binding and the visibility that they have in `plain`. False if the file cannot be written. */
bool dynamic_restore_exports(const char *path, struct dynamic_interface *interface,
                             const struct dynamic_interface *plain);

#endif
