/* Reading ELF files that are in memory, whether whole files or members of archives. */
#ifndef MLCC_EXTRACT_ELF_ELF_FILE_H
#define MLCC_EXTRACT_ELF_ELF_FILE_H

#include "base/text.h"

#include <gelf.h>

/* A view of bytes that it does not own. */
struct bytes {
    char *data;
    size_t length;
};

/* Maps a regular file until bytes_unmap() or the end of the process. The result is empty if the
 * file cannot be read. */
struct bytes bytes_map(const char *path);
void bytes_unmap(struct bytes mapped);
bool bytes_start_with(struct bytes bytes, const char *prefix);

/* NULL if the bytes are not ELF. The caller ends the result with elf_end(). */
Elf *elf_open_bytes(struct bytes bytes);

struct elf_section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name; /* never NULL */
};

/* Moves a zeroed `section` to the first section, and any other to the next. False at the end. */
bool elf_section_next(Elf *elf, struct elf_section *section);
/* Finds the first section of a type. */
bool elf_section_of_type(Elf *elf, uint32_t type, struct elf_section *section);
/* The contents of a section, which point into the file's bytes; empty if they lie outside those. */
struct bytes elf_bytes_of(struct bytes file, const struct elf_section *section);
/* The contents of the first section whose name starts with `prefix`.
 * They point into the file's bytes, and are empty if there is no such section. */
struct bytes elf_section_bytes(struct bytes file, const char *prefix);
/* Reads one entry of a section, with an addend of 0 if it has none. False past the last entry, and
 * for a section that holds no relocations. */
bool elf_relocation_at(const struct elf_section *section, int index, GElf_Rela *relocation);

/* Adds a section that linkers discard to the object at `path`, in place. After a failure the file
 * may be damaged. */
bool elf_add_discarded_section(const char *path, const char *name, const struct text *contents);

#endif
