/* What extract/elf/object.h reads from an ELF object or program. */
#ifndef MLCC_EXTRACT_ELF_OBJECT_CONTENTS_H
#define MLCC_EXTRACT_ELF_OBJECT_CONTENTS_H

#include "base/hash.h"
#include "base/text.h"
#include "extract/schema.h"

struct object_symbol {
    const char *name;   /* as in the file: f, f.isra.0, f.cold */
    const char *origin; /* the source function, named as in extract/names.h: f */
    const char *file;   /* for a local symbol, the base name of its source if known; else NULL */
    uint64_t offset;    /* of its code in the file */
    uint64_t size;
    uint64_t table_size;       /* in an object, of its jump tables that lie outside its code */
    struct strings references; /* in an object, the global symbols that it uses; may repeat */
    /* Only from object_read(..., true), and only for x86. */
    struct features features;
    struct hash code; /* a hash of its instructions that does not depend on their address */
};

struct object {
    struct object_symbol *symbols; /* by offset */
    size_t count;
    bool stripped;       /* it has no symbols but those that it exports */
    uint64_t code_size;  /* of all executable sections */
    uint64_t flash_size; /* of all that is loaded from the file: code, constants, tables and data */
    uint64_t text_size;  /* of the .text section */
    struct hash text;    /* of the bytes of .text; only from object_read(..., true) */
    struct strings undefined; /* in an object, the symbols that it needs from others */
    /* The base names of the files that it was built from. With LTO they may be made up, and they
     * go when debugging information is stripped. */
    struct strings files;
};

/* The function whose code holds this file offset, or NULL. */
const struct object_symbol *object_symbol_at(const struct object *object, uint64_t offset);

#endif
