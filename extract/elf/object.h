/* Reads the functions in an ELF object or program. */
#ifndef MLCC_EXTRACT_ELF_OBJECT_H
#define MLCC_EXTRACT_ELF_OBJECT_H

#include "extract/elf/object_contents.h"

/* Both fill in `object`, in the arena, and fail with the last error set if the file is not ELF.
 * `fd` stays open. Disassembling costs about a microsecond an instruction. */
bool object_read(int fd, bool disassemble, struct object *object);
bool object_read_path(const char *path, bool disassemble, struct object *object);

/* Adds one clone's ELF features to those of the function that it came from. */
void object_add_features(struct features *total, const struct object_symbol *clone);

#endif
