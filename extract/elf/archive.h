/* Static libraries in the format of GNU ar. libelf reads no thin archives, and writes none. */
#ifndef MLCC_EXTRACT_ELF_ARCHIVE_H
#define MLCC_EXTRACT_ELF_ARCHIVE_H

#include "extract/elf/elf_file.h"

struct archive_member {
    const char *name; /* as stored; in a thin archive, a path from the archive's folder */
    const char *path; /* in a thin archive, the member's resolved path; otherwise NULL */
    struct bytes contents;
};

struct archive {
    struct archive_member *members;
    size_t count;
};

/* Lists the members of the archive that was mapped from `path` into `contents`. They point into
 * that mapping, or for a thin archive into mappings of their own. Returns false if it is not an
 * archive, or is damaged. */
bool archive_read(const char *path, struct bytes contents, struct archive *archive);

/* Appends a member to the archive in `out`, which starts empty. The archive gets no symbol index,
 * so a linker can only take the whole of it. Long names are cut short. */
void archive_append(struct text *out, const char *name, struct bytes contents);

#endif
